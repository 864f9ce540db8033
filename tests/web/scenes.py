"""A short scene on each game's starter sheets, and what its board must then show."""

SCENES = {
    "unending": (
        """
        unending cycle Lan --at Heron --aspect water --modifier Incense=+2 --seed 1
        unending fight Lan Gu
        unending clash Reed Ox --totals 9,2
        """,
        ".panel:has-text('best play')",
    ),
    "seln": (
        """
        seln jury-rig Ilse earth --difficulty 12 --creative --seed 1
        seln soccer start Kingfishers Millstones --coach Millstones --coach Kingfishers
        seln soccer round --seed 2
        """,
        ".zones .token",
    ),
    "qi": (
        """
        qi art Lan "Heron Mantle"
        qi attack Warden "Cinder Volley" Lan --defend evasion --onlooker Bo
        qi next round
        """,
        ".panel:has-text('Heron Mantle')",
    ),
    "elemental": (
        """
        elemental rate air balanced
        elemental cast Tiye earth --form stone --wall 0.5x2 --matter 1 --totals 4
        elemental next action
        """,
        "svg.drawing",
    ),
    "flamepunk": (
        """
        flamepunk attack Tinder Bailiff "Ember Dart" --spend 3 --dice 5,5,6 --choose Shutter
        flamepunk set-aside Bailiff 2
        """,
        "svg.network",
    ),
}
