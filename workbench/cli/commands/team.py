"""`workbench name`, `key` and `team`: who may sign, and in which roles."""

from __future__ import annotations

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from workbench.cli import exits
from workbench.cli.arguments import Commands, add_command
from workbench.cli.output import print_table, say
from workbench.cli.terminal import new_passphrase

if TYPE_CHECKING:
    from workbench.ledger.teams.team import Team


def register(commands: Commands) -> None:
    keys = add_command(commands, "key", "Make or show your signing key.", None)
    actions = keys.add_subparsers(metavar="ACTION", required=True)
    new_key = add_command(actions, "new", "Make your key. Your audit records are signed from then on.", _new_key)
    new_key.add_argument("name", metavar="NAME", help="your name, as your colleagues know it")
    new_key.add_argument("--passphrase", action="store_true", help="ask for a passphrase to protect it with")
    add_command(actions, "show", "Show your public key, to give to an administrator.", _show_key)
    protect = add_command(actions, "passphrase", "Set or change your key's passphrase.", _set_passphrase)
    protect.add_argument("--remove", action="store_true", help="keep the key without one")

    name = add_command(commands, "name", "Show or set the name that goes on the record with your decisions.", _name)
    name.add_argument("name", metavar="NAME", nargs="?", help="your name, as your colleagues know it")

    team = add_command(commands, "team", "Set up or change the team that governs a folder of studies.", None)
    actions = team.add_subparsers(metavar="ACTION", required=True)
    new = add_command(actions, "new", "Govern a folder, with yourself as administrator.", _new)
    new.add_argument("name", metavar="NAME", help="the team's name")
    add = add_command(actions, "add", "Add a member's key, or replace its roles.", _add)
    add.add_argument("name", metavar="NAME", help="the member's name")
    add.add_argument("key", metavar="PUBLIC", help="their public key, from `workbench key show`")
    roles = ("engineer", "expert", "compliance", "administrator")
    add.add_argument("--role", action="append", required=True, choices=roles, help="repeatable")
    add.add_argument("--owns", metavar="OWNER", action="append", default=[], help="an owner that they answer for")
    revoke = add_command(actions, "revoke", "Revoke a key, or all of a member's keys.", _revoke)
    revoke.add_argument("who", metavar="WHO", help="a name, a public key or a fingerprint")
    show = add_command(actions, "show", "List the members.", _show)
    forget = add_command(actions, "forget", "Accept that the team file was replaced or removed.", _forget)
    for parser in (new, add, revoke, show, forget):
        parser.add_argument("--folder", type=Path, default=Path(), help="the studies' folder (default: this one)")


def _new_key(arguments: argparse.Namespace) -> int:
    from workbench.ledger.signing.keys import create_key

    create_key(arguments.name, new_passphrase() if arguments.passphrase else "")
    return _show_key(arguments)


def _set_passphrase(arguments: argparse.Namespace) -> int:
    from workbench.ledger.signing.keys import require_key, set_passphrase

    require_key().unlock()  # The old passphrase is asked for before the new one.
    set_passphrase("" if arguments.remove else new_passphrase())
    return _show_key(arguments)


def _name(arguments: argparse.Namespace) -> int:
    from workbench.ledger.signing.keys import own_key
    from workbench.workspace.person import keep_name, usual_name

    if arguments.name is not None:
        if (signer := own_key()) and signer.name != arguments.name.strip():
            raise exits.UsageError(f"Your records carry the name on your key, which is {signer.name}.")
        keep_name(arguments.name)
    say(usual_name())
    return exits.PASSED


def _show_key(arguments: argparse.Namespace) -> int:
    from workbench.ledger.signing.keys import fingerprint, key_path, require_key

    signer = require_key()
    rows = {"Name": signer.name, "Public key": signer.key, "Fingerprint": fingerprint(signer.key)}
    protection = "set" if signer.protected else "none; `workbench key passphrase` sets one"
    print_table([*rows.items(), ("Private file", str(key_path())), ("Passphrase", protection)], indent=0)
    return exits.PASSED


def _new(arguments: argparse.Namespace) -> int:
    from workbench.workspace.team.members import create_team

    return _list(create_team(arguments.folder, arguments.name))


def _add(arguments: argparse.Namespace) -> int:
    from workbench.workspace.team.members import set_member

    return _list(set_member(arguments.folder, arguments.name, arguments.key, arguments.role, arguments.owns))


def _revoke(arguments: argparse.Namespace) -> int:
    from workbench.workspace.team.members import revoke

    return _list(revoke(arguments.folder, arguments.who))


def _show(arguments: argparse.Namespace) -> int:
    from workbench.ledger.teams.team_file import read_team
    from workbench.workspace.team.members import root_of

    return _list(read_team(root_of(arguments.folder)))


def _forget(arguments: argparse.Namespace) -> int:
    from workbench.ledger.teams.team_file import forget
    from workbench.workspace.team.members import root_of

    forget(root := root_of(arguments.folder))
    say(f"This computer will accept whichever team file it next finds in {root}.")
    return exits.PASSED


def _list(team: Team) -> int:
    from workbench.ledger.signing.keys import fingerprint

    say(f"{team.name} (team {fingerprint(team.id)})")
    print_table(
        (m.name, fingerprint(m.key), "revoked" if m.revoked else ", ".join(m.roles), ", ".join(m.owns))
        for m in team.members
    )
    return exits.PASSED
