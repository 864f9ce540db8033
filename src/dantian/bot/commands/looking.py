"""The commands that look, and change nothing."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import TypeVar

from discord import Interaction, app_commands

from dantian.bot import controls, lines
from dantian.bot.client import Bot
from dantian.bot.commands import suggest
from dantian.bot.reply import Reply, messages
from dantian.chance.odds_text import odds_blocks
from dantian.chance.spread import Odds
from dantian.chance.summary import so_far
from dantian.engine import Block, Line
from dantian.engine.steps import Steps
from dantian.errors import Forbidden, Illegal, Refused
from dantian.seat import Campaign, Seat
from dantian.seat.chat.room import whom

T = TypeVar("T")

_TRIALS = 2_000
_MOST_STEPS = 15
"""About a minute."""


def add(bot: Bot) -> None:
    async def seen(reply: Reply, at: Callable[[Seat], T], share: bool) -> T:
        """From what the sender knows or, to `share`, from what all the players know."""

        def seated(campaign: Campaign) -> T:
            seat = campaign.chat.seat(reply.member)
            if share and seat.who.role == "reader":
                raise Forbidden("Only someone with a seat can show this to the channel.")
            if share and not (reply.at_table or seat.is_gm):
                raise Forbidden("Only the GM can share outside the game's channel and its threads.")
            return at(campaign.reader() if share else seat)

        return await bot.host.campaign(seated)

    async def show(reply: Reply, blocks: Sequence[Block], share: bool) -> None:
        if not share:
            return await reply.show(blocks)
        await reply.send_here(messages(blocks, full=True))
        return await reply.dismiss()

    async def look(reply: Reply, at: Callable[[Seat], Sequence[Block]], share: bool) -> None:
        await show(reply, await seen(reply, at, share), share)

    sharing = app_commands.describe(share="Show the channel what all the players know of it")

    @bot.tree.command()
    @sharing
    @app_commands.autocomplete(of=suggest.by(bot, suggest.lines_of_play))
    async def odds(interaction: Interaction, of: str, share: bool = False) -> None:
        """The odds of some dice or of an action. Nothing is rolled.

        Args:
            of: Dice, such as 2d20kh1+5 vs 15, or an action as in /do
        """

        steps = Steps()

        def question(seat: Seat) -> Callable[[], Odds]:
            studies = bot.host.thinking(seat).studies.in_steps(steps)
            return partial(studies.odds, lines.play_in(of, seat.game), otherwise=_TRIALS)

        async def work(reply: Reply) -> None:
            step = await seen(reply, question, share)
            found = await bot.host.aside(step)
            # An answer states its own error, so it can stand if no better comes.
            with suppress(Refused):
                while not steps.done and steps.taken < _MOST_STEPS:
                    await reply.draft(f"Refining. So far, {so_far(found)}")
                    found = await bot.host.aside(step)
            await show(reply, [*odds_blocks(found)], share)

        await bot.serve(interaction, work)

    @bot.tree.command()
    @sharing
    @app_commands.autocomplete(name=suggest.by(bot, suggest.sheets))
    async def sheet(interaction: Interaction, name: str = "", share: bool = False) -> None:
        """Read a sheet, as far as you know it.

        Args:
            name: Whose; your own character's if left out
        """

        def whose(campaign: Campaign) -> str:
            """By its id, since the players may know it by another name."""
            seat = campaign.chat.seat(interaction.user.id)
            if not (name or seat.who.id):
                raise Illegal("Say whose sheet.")
            found = seat.sheet(name or seat.who.id)
            if share and found.id not in (each.id for each in campaign.reader().sheets("*records")):
                raise Illegal(f"The players do not know of {found.name}, so it is not shown.")
            return found.id

        async def work(reply: Reply) -> None:
            id = await bot.host.campaign(whose)
            await look(reply, lambda seat: seat.sheet(id).blocks(), share)

        await bot.serve(interaction, work)

    @bot.tree.command()
    @sharing
    @app_commands.autocomplete(name=suggest.by(bot, suggest.players))
    async def luck(
        interaction: Interaction, name: str, since: str = "", share: bool = False
    ) -> None:
        """How a character's dice have run against their odds.

        Args:
            name: Whose
            since: Only after this post: its number, or "last"
        """

        def at(seat: Seat) -> list[Block]:
            return seat.luck(name, since=since or None).blocks()

        await bot.serve(interaction, lambda reply: look(reply, at, share))

    @bot.tree.command()
    async def log(
        interaction: Interaction, count: app_commands.Range[int, 1, 200] = 10, search: str = ""
    ) -> None:
        """What has happened, as far as you know it.

        Args:
            count: How many of the newest entries
            search: Only those with all of these words or names
        """

        def at(seat: Seat) -> list[Block]:
            return seat.log(count, search=search.strip() or None).blocks()

        await bot.serve(interaction, lambda reply: look(reply, at, False))

    @bot.tree.command()
    @sharing
    async def board(interaction: Interaction, share: bool = False) -> None:
        """The state of play, and any question that waits for you."""

        def at(seat: Seat) -> list[Block]:
            waiting = [Line(f"{w.title}: waiting for {whom(w.question)}.") for w in seat.waiting()]
            return [*shown, *waiting] if (shown := seat.board()) else seat.overview().blocks()

        async def work(reply: Reply) -> None:
            await look(reply, at, share)
            own = [] if share else await bot.host.chat(lambda chat: chat.questions(reply.member))
            campaign = await bot.host.identity()
            for parts in (parts for waiting in own for parts in controls.put(waiting, campaign)):
                await reply.send(**parts)

        await bot.serve(interaction, work)
