"""/help: the commands that the sender can use, in their own descriptions."""

from discord import Interaction

from dantian.bot.client import Bot
from dantian.bot.reply import Reply
from dantian.engine import Block, Fact, Facts, Line
from dantian.seat import Seat

_GMS = "For the GM"
_FOR_A_SEAT = ("do", "note", "play")
_PRIVACY = {
    "gm": "Outside the game's channel and its threads, whatever you play is a secret.",
    "player": "For a word or a roll that only the GM sees, set secret on /note or /roll, or type"
    " it in a direct message to me.",
    "reader": "You have no seat, so only you see your rolls. The GM can give you a character.",
}


def add(bot: Bot) -> None:
    def told(seat: Seat) -> list[Block]:
        role = seat.who.role
        usable = [
            Fact(f"/{command.name}", command.description)
            for command in bot.tree.walk_commands()
            if not command.parent
            and (seat.is_gm or not command.description.startswith(_GMS))
            and (role != "reader" or command.name not in _FOR_A_SEAT)
        ]
        you = {"gm": "You are the GM.", "player": f"You play {seat.name}.", "reader": ""}[role]
        return [Line(f"{you} {_PRIVACY[role]}".strip()), Facts(tuple(usable))]

    @bot.tree.command(name="help")
    async def help_(interaction: Interaction) -> None:
        """What you can do here."""

        async def work(reply: Reply) -> None:
            await reply.show(await bot.host.seat(reply.member, told))

        await bot.serve(interaction, work)
