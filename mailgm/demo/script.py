"""What happens in the demo: a game is started, one turn is played, and an issue is published."""

from collections.abc import Callable
from email.message import EmailMessage

from mailgm.demo.letters import EDITORIAL, ORDERS, PRESS
from mailgm.demo.loopback import GM, MailClient, text_of

_PLAYERS = {power: f"{power.lower()}@example.org" for power in ORDERS}


def play_turn(client: MailClient, narrate: Callable[[str], None]) -> EmailMessage:
    """Start the game, send every power's orders, let the deadline fall, and return the GM's copy of the results."""
    seat_commands = "".join(f"SEAT {power} {address}\n" for power, address in _PLAYERS.items())
    gm_receipt = client.send(GM, f"CREATE thang mordor\n{seat_commands}START")
    narrate("The GM has created the game, seated five players and started it.")

    for power, address in _PLAYERS.items():
        text = ORDERS[power]
        if power in PRESS:
            text += f"\n\nPRESS\n{PRESS[power]}\nENDPRESS"
        receipt = client.send(address, text, replying_to=client.wait_for_mail(address, "notice"))
        first_line = text_of(receipt).splitlines()[0]
        narrate(f"\n{power} writes: {ORDERS[power]}\nThe judge answers: {first_line}")

    set_deadline = "SET DEADLINE in 3 seconds"
    receipt = client.send(GM, set_deadline, replying_to=gm_receipt)
    narrate(f"\nThe GM writes: {set_deadline}\n{text_of(receipt)}")

    for address in _PLAYERS.values():
        client.wait_for_mail(address, "results")
    return client.wait_for_mail(GM, "results")


def publish_issue(client: MailClient, results: EmailMessage) -> EmailMessage:
    """Have the GM answer the results with an editorial and publish, and return one player's copy of the issue."""
    client.send(GM, f"EDITORIAL\n{EDITORIAL}\nEND\nPUBLISH", replying_to=results)
    return client.wait_for_mail(_PLAYERS["Rohan"], "issue")
