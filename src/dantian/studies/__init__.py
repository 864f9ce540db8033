"""Questions about a campaign that change nothing: odds, plans and sweeps."""
