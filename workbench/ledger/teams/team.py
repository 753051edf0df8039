"""Who is in a team and what they may do. There is no I/O here.

A team is a chain of rosters. The first is signed by its own administrator, and each later one by an administrator
of the one before. A revoked key stays listed and has no authority, whatever time its signatures claim.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, get_args

from workbench.formats import stored
from workbench.ledger.errors import LedgerError, Refused
from workbench.ledger.signing.keys import Signer, fingerprint
from workbench.ledger.teams.documents import Signed, sign

Role = Literal["engineer", "expert", "compliance", "administrator"]
ROLES: tuple[Role, ...] = get_args(Role)


@dataclass(frozen=True, slots=True)
class TeamMember:
    """One key in a roster. A person with several keys is several members of the same name."""

    name: str
    key: str
    roles: tuple[Role, ...]
    owns: tuple[str, ...] = ()
    """The `owner` names in studies that this person answers for, besides their own name."""
    revoked: bool = False

    def answers_for(self, owner: str) -> bool:
        """Whether a study's `owner` is this person's name or one that they own, by `same_name`."""
        return any(same_name(owner, name) for name in (self.name, *self.owns))

    def is_same_person(self, other: TeamMember) -> bool:
        """By name and not by key, so that a second key does not make a second person."""
        return same_name(self.name, other.name)


@stored("roster")
@dataclass(frozen=True, slots=True)
class Roster:
    """The whole team after one change. `previous` is the hash of the roster before, and empty in the first."""

    name: str
    members: tuple[TeamMember, ...]
    change: str
    previous: str = ""


@dataclass(frozen=True)
class Team:
    """Rosters, oldest first, of which the last is in force. Those from a file must go through `checked_team`."""

    rosters: tuple[Signed[Roster], ...]

    @property
    def id(self) -> str:
        """The hash of the first roster, which no later change alters."""
        return self.rosters[0].id

    @property
    def name(self) -> str:
        """As the latest roster gives it. It is for people: documents name a team by its `id`."""
        return self.rosters[-1].body.name

    @property
    def members(self) -> tuple[TeamMember, ...]:
        """Every key in the latest roster, revoked ones too."""
        return self.rosters[-1].body.members

    @property
    def active(self) -> tuple[TeamMember, ...]:
        """The members whose keys have not been revoked."""
        return tuple(member for member in self.members if not member.revoked)

    def holder(self, key: str) -> TeamMember | None:
        """The member with this key, even a revoked one. For authority, ask `objection`."""
        return next((member for member in self.members if member.key == key), None)

    def name_of(self, key: str) -> str:
        """Its holder's name for a message, or its fingerprint if it is not listed."""
        member = self.holder(key)
        return member.name if member else f"the unknown key {fingerprint(key)}"

    def objection(self, key: str, role: Role | None = None) -> str:
        """Why this key may not act in this role, or as a member at all; nothing if it may."""
        member = self.holder(key)
        if member is None:
            return f"the key {fingerprint(key)} is not in the team"
        if member.revoked:
            return f"the key of {member.name} has been revoked"
        return "" if role is None or role in member.roles else f"{member.name} does not have the {role} role"

    def require(self, signer: Signer, action: str, role: Role | None = None) -> TeamMember:
        """The signer as a member. Raises Refused, saying that they cannot do `action`, if there is an `objection`."""
        if objection := self.objection(signer.key, role):
            raise Refused(f"You cannot {action}: {objection}.")
        return next(member for member in self.members if member.key == signer.key)

    def as_of(self, roster: str) -> Team | None:
        """The team as it stood at the roster with this hash. None if that is not in its history."""
        ids = [each.id for each in self.rosters]
        return Team(self.rosters[: ids.index(roster) + 1]) if roster in ids else None

    def with_member(self, signer: Signer, member: TeamMember) -> Team:
        """Add a key, or change the roles and ownerships of one that is listed.

        Raises Refused unless an administrator signs and one remains, or if the key is revoked or has another name, and
        LedgerError for a member with no name or no role.
        """
        if not member.name.strip() or not member.name.isprintable() or not member.roles:
            raise LedgerError("A member needs a name and at least one role.")
        known = self.holder(member.key)
        if known and known.revoked:
            raise Refused(f"That key of {known.name} has been revoked for good. They need a new one.")
        if known and not known.is_same_person(member):
            raise Refused(f"That key belongs to {known.name}. A key keeps its name.")
        members = [member if each is known else each for each in self.members] + [member] * (known is None)
        return self._next(
            signer, members, f"{'Changed' if known else 'Added'} {member.name}: {', '.join(member.roles)}"
        )

    def without(self, signer: Signer, who: str) -> Team:
        """Revoke one key, given in full or by its fingerprint, or every key of a named person.

        Raises LedgerError if no active member matches, and Refused unless an administrator signs and one remains.
        """
        who = who.strip()
        gone = [m for m in self.active if who.lower() in (m.key, fingerprint(m.key)) or same_name(m.name, who)]
        if not gone:
            raise LedgerError(f"No active member is {who}. The team has {', '.join(m.name for m in self.active)}.")
        members = [replace(member, revoked=True) if member in gone else member for member in self.members]
        return self._next(signer, members, f"Revoked a key of {gone[0].name}")

    def _next(self, signer: Signer, members: Sequence[TeamMember], change: str) -> Team:
        self.require(signer, "change the team", "administrator")
        if not any("administrator" in member.roles and not member.revoked for member in members):
            raise Refused("That would leave the team without an administrator. Add another one first.")
        return Team((*self.rosters, sign(Roster(self.name, tuple(members), change, self.rosters[-1].id), signer)))


def found_team(name: str, signer: Signer) -> Team:
    """A new team, not yet saved, whose one member is the signer as administrator. Raises LedgerError if unnamed."""
    if not name.strip():
        raise LedgerError("A team needs a name.")
    founder = TeamMember(signer.name, signer.key, ("administrator",))
    return Team((sign(Roster(name.strip(), (founder,), f"Founded by {signer.name}"), signer),))


def checked_team(rosters: Sequence[Signed[Roster]], where: str) -> Team:
    """The team, if each roster follows the one before and has an administrator's key. Else raises LedgerError."""
    if not rosters:
        raise LedgerError(f"{where} lists no team.")
    for index, roster in enumerate(rosters):
        if roster.body.previous != (rosters[index - 1].id if index else ""):
            raise LedgerError(f"{where}: change {index + 1} does not follow from the one before it.")
        if objection := Team(tuple(rosters[: index or 1])).objection(roster.key, "administrator"):
            raise LedgerError(f"{where}: change {index + 1} has no authority, since {objection}.")
    return Team(tuple(rosters))


def same_name(one: str, other: str) -> bool:
    """Whether they differ at most in case and spacing."""
    return one.casefold().split() == other.casefold().split()
