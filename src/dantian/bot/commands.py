"""The slash commands. They are the same for every game: /do reaches each game's actions."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from hmac import compare_digest
from typing import Any

import discord
from discord import Interaction, app_commands
from discord.app_commands import Choice

from dantian.bot import controls, lines
from dantian.bot.client import Bot
from dantian.bot.reply import OUTAGE, Reply, messages, trouble
from dantian.chance.odds_text import odds_blocks
from dantian.engine import Block, Line
from dantian.errors import Forbidden, Illegal, Refused, StorageFault
from dantian.render.dialects import DIALECTS
from dantian.seat import Campaign, Play, Seat, Undo
from dantian.seat.chat.room import Chat, cut_short, whom
from dantian.seat.posts.marks import Mark

_TRIALS = 2_000
_SUGGEST_WITHIN = 2.5


def add_commands(bot: Bot) -> None:
    for add in (_playing, _looking, _running, _seating):
        add(bot)


def _suggesting(bot: Bot, suggest: Callable[[Seat, str], Sequence[str]]) -> Any:
    async def autocomplete(interaction: Interaction, typed: str) -> list[Choice[str]]:
        work = bot.host.chat(lambda chat: suggest(bot.admit(chat, interaction), typed))
        try:
            found = await asyncio.wait_for(work, _SUGGEST_WITHIN)
        except (Refused, StorageFault, TimeoutError):
            return []
        # What is shown is what is sent, so that a suggestion can be picked and then added to.
        return [Choice(name=each, value=each) for each in found]

    return autocomplete


def _sheets(seat: Seat, typed: str) -> list[str]:
    roster = sorted(seat.roster(), key=lambda each: (each.id != seat.who.id, not each.player))
    return lines.matching(typed, (each.name for each in roster))


def _players(seat: Seat, typed: str) -> list[str]:
    return lines.matching(typed, (each.name for each in seat.roster() if each.player))


def _playing(bot: Bot) -> None:
    @bot.tree.command()
    async def roll(interaction: Interaction, expression: str, secret: bool = False) -> None:
        """Roll dice.

        Args:
            expression: Such as 4d6kh3, 2d8+3 vs 14, or 6d10s7 # Survival
            secret: For the GM: keep it from the players
        """
        play = Play("roll", {"expression": [expression]}, secret=secret)

        def unsaved(seat: Seat) -> list[Block] | None:
            return seat.request(play, what_if=True).blocks() if seat.who.role == "reader" else None

        async def work(reply: Reply) -> None:
            if blocks := await bot.host.seat(reply.member, unsaved):
                why = Line("You have no seat at this table, so only you see this roll.")
                await reply.show([*blocks, why], full=False)
            else:
                await bot.play(reply, lambda _: play)

        await bot.serve(interaction, work)

    @bot.tree.command()
    @app_commands.autocomplete(action=_suggesting(bot, lines.suggestions))
    async def do(interaction: Interaction, action: str) -> None:
        """Play any action of the game.

        Args:
            action: Pick a move, or type one. After each space you are offered what can come next
        """
        await bot.serve(
            interaction, lambda reply: bot.play(reply, lambda s: lines.step_in(action, s.game))
        )

    @bot.tree.command()
    @app_commands.autocomplete(to=_suggesting(bot, _players))
    async def note(interaction: Interaction, text: str, to: str | None = None) -> None:
        """Add narration to the log.

        Args:
            text: What happened
            to: For the GM: whisper it to this character's player alone
        """
        play = Play("note", {"text": [text]} | ({"to": to} if to else {}))
        await bot.serve(interaction, lambda reply: bot.play(reply, lambda _: play))


def _here(reply: Reply) -> discord.PartialMessageable:
    interaction = reply.interaction
    if not (interaction.guild_id and interaction.channel_id):
        raise Illegal("No one else reads this. Use the command in a channel.")
    return interaction.client.get_partial_messageable(interaction.channel_id)


async def _send_here(reply: Reply, texts: Sequence[str]) -> None:
    try:
        for text in texts:
            await _here(reply).send(text)
    except OUTAGE as error:
        raise Refused(f"The bot could not write in this channel: {trouble(error)}.") from None


async def _send_update(bot: Bot, reply: Reply, texts: Sequence[str]) -> None:
    channel = _here(reply)
    to = str(channel.id)
    for sent in range(await bot.host.chat(lambda chat: chat.arrived(texts, to)), len(texts)):
        try:
            await channel.send(texts[sent])
        except OUTAGE as error:
            raise Refused(f"{trouble(error)}. {cut_short(sent, len(texts))}") from None
        await bot.host.chat(partial(Chat.note_arrived, texts=texts[: sent + 1], to=to))


def _looking(bot: Bot) -> None:
    async def look(reply: Reply, at: Callable[[Seat], Sequence[Block]], share: bool) -> None:
        """Show the sender what they know or, to `share`, the channel what all the players know."""

        def seen(campaign: Campaign) -> Sequence[Block]:
            seat = campaign.chat.seat(reply.member)
            if share and seat.who.role == "reader":
                raise Forbidden("Only someone with a seat can show this to the channel.")
            return at(campaign.reader() if share else seat)

        blocks = await bot.host.campaign(seen)
        if not share:
            return await reply.show(blocks)
        await _send_here(reply, messages(blocks, full=True))
        return await reply.interaction.delete_original_response()

    sharing = app_commands.describe(share="Show the channel what all the players know of it")

    @bot.tree.command()
    @sharing
    @app_commands.autocomplete(of=_suggesting(bot, lines.suggestions))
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
    @app_commands.autocomplete(name=_suggesting(bot, _sheets))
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
    @app_commands.autocomplete(name=_suggesting(bot, _players))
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


def _running(bot: Bot) -> None:
    posting = asyncio.Lock()

    @bot.tree.command()
    async def undo(interaction: Interaction) -> None:
        """For the GM: take back the last entry of the log."""

        async def work(reply: Reply) -> None:
            await reply.show(
                await bot.host.seat(reply.member, lambda s: s.request(Undo()).blocks())
            )

        await bot.serve(interaction, work)

    @bot.tree.command()
    async def post(interaction: Interaction, sheets: bool = False) -> None:
        """For the GM: post in this channel everything since the last post, as one update.

        Args:
            sheets: Add the players' sheets
        """

        def gathered(seat: Seat) -> tuple[list[str], Mark]:
            seat.who.require_gm("post an update")
            update = seat.looking_as().posting.post(sheets=sheets)
            if update.empty:
                raise Illegal("Nothing has happened since the last post.")
            return messages(update.blocks()), update.mark

        async def work(reply: Reply) -> None:
            async with posting:
                texts, mark = await bot.host.seat(reply.member, gathered)
                await _send_update(bot, reply, texts)
                await bot.host.seat(reply.member, lambda seat: seat.posting.mark_posted(mark))
            await reply.say("Posted. The next update starts from here.")

        await bot.serve(interaction, work)


def _seating(bot: Bot) -> None:
    seat = app_commands.Group(name="seat", description="Who sits where", guild_only=True)
    bot.tree.add_command(seat)

    async def sit_here(reply: Reply) -> None:
        server, channel = reply.interaction.guild_id, reply.interaction.channel_id
        assert server
        assert channel
        # A channel that the bot cannot write in is refused before it is chosen.
        await _send_here(reply, [f"The game is played here. <@{reply.member}> is the GM."])
        await bot.host.chat(lambda chat: chat.claim(reply.member, server, channel))

    async def list_seats(reply: Reply) -> None:
        seating = await bot.host.chat(lambda chat: chat.seating(reply.member))
        rows = [
            f"{DIALECTS['discord'].text(name[:100])}: {f'<@{member}>' if member else 'the GM'}"
            for name, member in seating.items()
        ]
        if not any(seating.values()):
            rows.append("To give a member their character, use /seat give.")
        for start in range(0, len(rows), 4):
            await reply.send("\n".join(rows[start : start + 4]))

    async def unseated(name: str, member: int | None) -> None:
        if member:
            with suppress(*OUTAGE):
                inbox = await bot.create_dm(discord.Object(member))
                await inbox.send(messages([Line(f"You no longer play {name}.")])[0])

    @seat.command()
    async def claim(interaction: Interaction, code: str) -> None:
        """Become the GM, and play in this channel.

        Args:
            code: What `dantian discord` printed when it started
        """

        async def work(reply: Reply) -> None:
            typed = code.strip().lower().encode(errors="replace")
            if not (bot.code and compare_digest(typed, bot.code.encode())):
                raise Forbidden("That is not the code. Each works once; a restart prints another.")
            await sit_here(reply)
            bot.code = None
            await list_seats(reply)

        await bot.serve(interaction, work, from_anywhere=True)

    @seat.command()
    async def here(interaction: Interaction) -> None:
        """For the GM: move the game to this channel."""

        async def work(reply: Reply) -> None:
            await bot.host.seat(reply.member, lambda own: own.who.require_gm("move the game"))
            await sit_here(reply)
            await list_seats(reply)

        await bot.serve(interaction, work)

    @seat.command()
    @app_commands.autocomplete(character=_suggesting(bot, _players))
    async def give(interaction: Interaction, character: str, member: discord.User) -> None:
        """For the GM: let a member play a character.

        Args:
            character: A player's character. Whoever held it loses it
            member: They leave any other seat
        """

        def given(chat: Chat) -> tuple[str, int | None]:
            if member.bot:
                raise Illegal("A bot cannot take a seat.")
            return chat.give(interaction.user.id, character, member.id)

        async def work(reply: Reply) -> None:
            name, before = await bot.host.chat(given)
            await list_seats(reply)
            await unseated(name, before)
            welcome = f"You play {name}. Act with /do and /roll. What only you know comes here."
            try:
                await member.send(messages([Line(welcome)])[0])
            except OUTAGE:
                await reply.say(
                    "They take no direct messages from this bot. Until they do, what is for their"
                    " eyes only waits for their next command."
                )

        await bot.serve(interaction, work)

    @seat.command()
    @app_commands.autocomplete(character=_suggesting(bot, _players))
    async def take(interaction: Interaction, character: str) -> None:
        """For the GM: take a character back. Its member becomes a reader.

        Args:
            character: Whose seat
        """

        async def work(reply: Reply) -> None:
            name, before = await bot.host.chat(lambda chat: chat.take(reply.member, character))
            await list_seats(reply)
            await unseated(name, before)

        await bot.serve(interaction, work)

    @seat.command(name="list")
    async def list_(interaction: Interaction) -> None:
        """For the GM: who plays each character."""
        await bot.serve(interaction, list_seats)
