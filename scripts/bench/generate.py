"""Specifications of any size, the same for the same seed, with planted conflicts.

A specification is a row of subsystems, each from one of twenty domains. Words are drawn with a long tail, one
in five from another domain, and each subsystem coins names of its own, so the vocabulary grows with the size.
"""

import csv
import random
import tomllib
from dataclasses import dataclass, replace
from pathlib import Path

WORDS = tomllib.loads(Path(__file__).with_name("words.toml").read_text(encoding="utf-8"))
LENGTHS = range(10, 36)
PLANTED_SHARE = 0.01
BORROWED_SHARE = 0.2


def entries(listing: str) -> list[str]:
    return [entry.strip() for entry in listing.split(",")]


COMMON = {kind: entries(listing) for kind, listing in WORDS.items() if kind != "domains"}
DOMAINS = [{kind: entries(it) for kind, it in domain.items()} for domain in WORDS["domains"].values()]


@dataclass(frozen=True)
class Sentence:
    subject: str
    verb: str
    rest: str
    modal: str = "shall"
    limit: str = ""
    condition: str = ""
    condition_leads: bool = True

    def __str__(self) -> str:
        parts = [self.subject, self.modal, self.verb, self.rest, self.limit]
        if self.condition:
            parts = [f"{self.condition},", *parts] if self.condition_leads else [*parts, self.condition]
        text = " ".join(filter(None, parts))
        return f"{text[0].upper()}{text[1:]}."


class Subsystem:
    """Writes the requirements of one part of the whole."""

    def __init__(self, chance: random.Random) -> None:
        self.chance = chance
        self.domain = chance.choice(DOMAINS)
        self.names = [self.coin() for _ in range(chance.randint(3, 12))]

    def coin(self) -> str:
        pick = self.chance.choice
        if self.maybe(0.4):
            return "".join(pick("BCDEFGHKLMPRSTUVX") for _ in range(pick([3, 4])))
        syllables = (pick("bdfgklmnprstvz") + pick("aeiou") for _ in range(pick([2, 3])))
        return ("".join(syllables) + pick("klmnrx")).title()

    def maybe(self, share: float) -> bool:
        return self.chance.random() < share

    def favour(self, words: list[str]) -> str:
        """The earlier in the list, the likelier."""
        return words[int(len(words) * self.chance.random() ** 1.6)]

    def common(self, kind: str) -> str:
        return self.favour(COMMON[kind])

    def own(self, kind: str) -> str:
        return self.favour((self.chance.choice(DOMAINS) if self.maybe(BORROWED_SHARE) else self.domain)[kind])

    def noun(self, kind: str, named: float) -> str:
        name = self.favour(self.names) if self.maybe(named) else ""
        qualifier = self.common("qualifiers") if self.maybe(0.35) else ""
        return " ".join(filter(None, [qualifier, name, self.own(kind)]))

    def part(self) -> str:
        return f"the {self.noun('parts', 0.6)}"

    def thing(self, article: str = "the") -> str:
        return f"{article} {self.noun('things', 0.2)}"

    def person(self) -> str:
        return f"the {self.own('people')}"

    def verb(self) -> str:
        return self.own("verbs") if self.maybe(0.45) else self.common("verbs")

    def figure(self) -> int:
        return self.chance.randint(2, 19) * self.chance.choice([1, 1, 5, 10])

    def duration(self) -> str:
        return f"{self.figure()} {self.chance.choice(['ms', 'seconds', 'minutes', 'hours', 'days'])}"

    def condition(self) -> str:
        measure, unit = self.own("measures").split(":")
        return self.chance.choice([
            f"when {self.thing()} {self.common('events')}",
            f"while {self.part()} is {self.common('states')}",
            f"if {self.thing()} is {self.common('states')} and {self.thing()} {self.common('events')}",
            f"if the {measure} {self.chance.choice(['exceeds', 'falls below'])} {self.figure()} {unit}",
            f"after {self.person()} has asked for {self.thing()}",
            f"before {self.thing()} {self.common('events')}",
            f"unless {self.thing()} is {self.common('states')}",
            f"in {self.favour(self.names)} mode",
        ])  # fmt: skip

    def complement(self) -> str:
        choices = [
            f"of {self.thing()}",
            f"and {self.thing()}",
            f"for {self.thing('each')}",
            f"received from {self.part()}",
            f"on behalf of {self.person()}",
            f"that belongs to {self.thing()}",
            self.common("manners"),
            self.common("purposes"),
        ]
        chosen = sorted(self.chance.sample(range(len(choices)), self.chance.choice([0, 1, 1, 2, 2, 3])))
        return " ".join([self.thing(), *(choices[at] for at in chosen)])

    def demand(self) -> Sentence:
        condition = self.condition() if self.maybe(0.5) else ""
        return Sentence(self.part(), self.verb(), self.complement(), "shall", "", condition, self.maybe(0.7))

    def requirement(self) -> Sentence:
        plain = self.demand()
        measure, unit = self.own("measures").split(":")
        bound = f"{self.chance.choice(['below', 'above', 'at'])} {self.figure()} {unit}"
        return self.chance.choice([
            plain,
            replace(plain, modal=self.chance.choice(["must", "should", "may", "will"])),
            replace(plain, modal=self.chance.choice(["shall not", "must never"])),
            replace(plain, limit=f"within {self.duration()}"),
            replace(plain, limit=f"every {self.duration()}"),
            replace(plain, verb=self.chance.choice(self.common("opposites").split("/"))),
            replace(plain, subject=self.person(), modal="shall be able to"),
            replace(plain, subject=f"{self.chance.choice(['only ', ''])}{self.person()}", modal="may"),
            replace(plain, subject="the system", modal=f"shall allow {self.person()} to"),
            replace(plain, verb="keep", rest=f"the {measure} of {self.thing()}", limit=bound),
            replace(plain, subject=f"the {measure} of {self.part()}", verb="remain", rest=bound),
            replace(plain, subject=self.thing("every"), verb="include"),
            replace(plain, subject=self.complement(), verb="be", rest=f"available to {self.person()}"),
            replace(plain, limit=f"and shall then {self.verb()} {self.thing()}"),
        ])  # fmt: skip

    def conflict(self) -> tuple[Sentence, Sentence]:
        """Two that cannot both be met. The second is worded a little differently."""
        first, figure = self.demand(), self.figure()
        second = replace(first, modal="must", condition_leads=not first.condition_leads)
        if self.maybe(0.5):
            second = replace(second, rest=f"{second.rest} {self.common('purposes')}")
        verb, opposite = self.common("opposites").split("/")
        soon, late = f"within {figure} seconds", f"after at least {figure} minutes"
        often, seldom = f"every {figure} minutes", f"every {figure} hours"
        return self.chance.choice([
            (first, replace(second, modal="must not")),
            (replace(first, verb=verb), replace(second, verb=opposite)),
            (replace(first, limit=soon), replace(second, limit=late)),
            (replace(first, limit=often), replace(second, limit=seldom)),
        ])  # fmt: skip


def varied(size: int, seed: int) -> tuple[list[str], list[tuple[str, str]]]:
    """Different texts in no order, and the pairs of them that were planted."""
    chance = random.Random(seed)
    texts: dict[str, None] = {}
    planted = []
    while len(texts) < size:
        subsystem = Subsystem(chance)
        for _ in range(chance.randint(10, 150)):
            is_planted = subsystem.maybe(PLANTED_SHARE)
            new = [str(it) for it in (subsystem.conflict() if is_planted else [subsystem.requirement()])]
            fits = all(len(text.split()) in LENGTHS and text not in texts for text in new)
            if fits and len(texts) + len(new) <= size:
                texts.update(dict.fromkeys(new))
                if is_planted:
                    planted.append((new[0], new[1]))
    return chance.sample(list(texts), size), planted


def copies(size: int) -> list[str]:
    return ["When the lid is open, the controller shall stop the fan within 2 seconds."] * size


def template(size: int) -> list[str]:
    text = "When sensor S{0} reports a fault, the controller shall close valve V{0} within {1} ms."
    return [text.format(at, 100 + at % 9 * 50) for at in range(size)]


def write(texts: list[str], path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("id", "text"), *((f"R-{at}", text) for at, text in enumerate(texts, 1))])
