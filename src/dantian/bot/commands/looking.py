"""The commands that look, and change nothing."""

from collections.abc import Callable, Sequence

from discord import Interaction, app_commands

from dantian.bot import controls, lines
from dantian.bot.client import Bot
from dantian.bot.commands import suggest
from dantian.bot.reply import Reply, messages
from dantian.chance.odds_text import odds_blocks
from dantian.engine import Block, Line
from dantian.errors import Forbidden, Illegal
from dantian.seat import Campaign, Seat
from dantian.seat.chat.room import whom

_TRIALS = 2_000


def add(bot: Bot) -> None:
    async def look(reply: Reply, at: Callable[[Seat], Sequence[Block]], share: bool) -> None:
        """Show the sender what they know or, to `share`, the channel what all the players know."""

        def seen(campaign: Campaign) -> Sequence[Block]:
            seat = campaign.chat.seat(reply.member)
            if share and seat.who.role == "reader":
                raise Forbidden("Only someone with a seat can show this to the channel.")
            if share and not (reply.at_table or seat.is_gm):
                raise Forbidden("Only the GM can share outside the game's channel and its threads.")
            return at(campaign.reader() if share else seat)

        blocks = await bot.host.campaign(seen)
        if not share:
            return await reply.show(blocks)
        await reply.send_here(messages(blocks, full=True))
        return await reply.dismiss()

    sharing = app_commands.describe(share="Show the channel what all the players know of it")

    @bot.tree.command()
    @sharing
    @app_commands.autocomplete(of=suggest.by(bot, suggest.lines_of_play))
    async def odds(interaction: Interaction, of: str, share: bool = False) -> None:
        """The odds of some dice or of an action. Nothing is rolled.

        Args:
            of: Dice, such as 2d20kh1+5 vs 15, or an action as in /do
        """

        def at(seat: Seat) -> list[Block]:
            studies = bot.host.thinking(seat).studies
            return [*odds_blocks(studies.odds(lines.play_in(of, seat.game), otherwise=_TRIALS))]

        await bot.serve(interaction, lambda reply: look(reply, at, share))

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
