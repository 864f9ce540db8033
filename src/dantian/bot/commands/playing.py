"""The commands that play."""

from discord import Interaction, app_commands
from msgspec import structs

from dantian.bot import lines
from dantian.bot.client import Bot
from dantian.bot.commands import suggest
from dantian.bot.commands.spoilers import check_secrets
from dantian.bot.reply import Reply
from dantian.engine import Block, Line
from dantian.seat import Play, Seat


def add(bot: Bot) -> None:
    @bot.tree.command()
    async def roll(interaction: Interaction, expression: str, secret: bool = False) -> None:
        """Roll dice.

        Args:
            expression: Such as 4d6kh3, 2d8+3 vs 14, or 6d10s7 # Survival
            secret: Only you and the GM see it
        """
        play = Play("roll", {"expression": [expression]})

        def unsaved(seat: Seat) -> list[Block] | None:
            return seat.request(play, what_if=True).blocks() if seat.who.role == "reader" else None

        async def work(reply: Reply) -> None:
            if blocks := await bot.host.seat(reply.member, unsaved):
                why = Line("You have no seat at this table, so only you see this roll.")
                await reply.show([*blocks, why], full=False)
            else:
                await bot.play(reply, lambda _: structs.replace(play, secret=secret))

        await bot.serve(interaction, work)

    @bot.tree.command()
    @app_commands.autocomplete(action=suggest.by(bot, suggest.lines_of_play))
    async def do(interaction: Interaction, action: str) -> None:
        """Play any action of the game.

        Args:
            action: Pick a move, or type one. After each space you are offered what can come next
        """
        await bot.serve(
            interaction, lambda reply: bot.play(reply, lambda s: lines.step_in(action, s.game))
        )

    @bot.tree.command(name="play")
    @app_commands.rename(with_="with")
    @app_commands.autocomplete(
        move=suggest.by(bot, suggest.moves),
        character=suggest.by(bot, suggest.actors),
        against=suggest.by(bot, suggest.characters),
        with_=suggest.by(bot, suggest.blanks),
    )
    async def play_(
        interaction: Interaction,
        move: str,
        character: str = "",
        against: str = "",
        with_: str = "",
        secret: bool = False,
    ) -> None:
        """Play one of the GM's own moves, or roll on a table.

        Args:
            move: The move or the table
            character: Who makes it; your own character if left out
            against: Its target
            with_: Its blanks, such as stat=wits
            secret: For the GM: keep it from the players
        """

        def step(seat: Seat) -> Play:
            given = {"character": character or seat.who.id, "against": against, "with_": with_}
            args = {name: value for name, value in given.items() if value}
            return Play("play", {"move": move, **args}, secret=secret)

        await bot.serve(interaction, lambda reply: bot.play(reply, step))

    @bot.tree.command()
    @app_commands.autocomplete(to=suggest.by(bot, suggest.players))
    async def note(
        interaction: Interaction,
        text: str,
        secret: bool = False,
        to: str | None = None,
        yes: bool = False,
    ) -> None:
        """Add narration to the log, or have a private word.

        Args:
            text: What happened
            secret: Only you and the GM see it
            to: For the GM: whisper it to this character's player alone
            yes: For the GM: send it even with the secret names that you were asked about
        """
        play = Play("note", {"text": [text]} | ({"to": to} if to else {}), secret=secret)

        def check(seat: Seat) -> None:
            if seat.is_gm:
                told = seat.as_posted(seat.request(play, what_if=True))
                check_secrets(seat, told, "/note", sure=yes)

        async def work(reply: Reply) -> None:
            if reply.at_table:
                await bot.host.seat(reply.member, check)
            await bot.play(reply, lambda _: play)

        await bot.serve(interaction, work)
