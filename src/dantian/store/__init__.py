"""The campaign file: records, history, the ledger of dice, seals, links and migrations."""
