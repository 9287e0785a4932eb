"""Specifications of any size, the same for the same seed, with planted conflicts.

A specification is a sequence of subsystems, each from one of twenty domains. Words are drawn with a long
tail, one in five from another domain. Each subsystem invents its own names, so the vocabulary grows with
the size.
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
    """Writes the requirements of one subsystem."""

    def __init__(self, rng: random.Random) -> None:
        self.rng = rng
        self.domain = rng.choice(DOMAINS)
        self.names = [self.invent_name() for _ in range(rng.randint(3, 12))]

    def invent_name(self) -> str:
        pick = self.rng.choice
        if self.chance(0.4):
            return "".join(pick("BCDEFGHKLMPRSTUVX") for _ in range(pick([3, 4])))
        syllables = (pick("bdfgklmnprstvz") + pick("aeiou") for _ in range(pick([2, 3])))
        return ("".join(syllables) + pick("klmnrx")).title()

    def chance(self, share: float) -> bool:
        return self.rng.random() < share

    def pick_skewed(self, words: list[str]) -> str:
        """Picks a word at random, and prefers those early in the list."""
        return words[int(len(words) * self.rng.random() ** 1.6)]

    def common_word(self, kind: str) -> str:
        return self.pick_skewed(COMMON[kind])

    def domain_word(self, kind: str) -> str:
        domain = self.rng.choice(DOMAINS) if self.chance(BORROWED_SHARE) else self.domain
        return self.pick_skewed(domain[kind])

    def noun(self, kind: str, named: float) -> str:
        name = self.pick_skewed(self.names) if self.chance(named) else ""
        qualifier = self.common_word("qualifiers") if self.chance(0.35) else ""
        return " ".join(filter(None, [qualifier, name, self.domain_word(kind)]))

    def part(self) -> str:
        return f"the {self.noun('parts', 0.6)}"

    def thing(self, article: str = "the") -> str:
        return f"{article} {self.noun('things', 0.2)}"

    def person(self) -> str:
        return f"the {self.domain_word('people')}"

    def verb(self) -> str:
        return self.domain_word("verbs") if self.chance(0.45) else self.common_word("verbs")

    def figure(self) -> int:
        return self.rng.randint(2, 19) * self.rng.choice([1, 1, 5, 10])

    def duration(self) -> str:
        return f"{self.figure()} {self.rng.choice(['ms', 'seconds', 'minutes', 'hours', 'days'])}"

    def condition(self) -> str:
        measure, unit = self.domain_word("measures").split(":")
        return self.rng.choice([
            f"when {self.thing()} {self.common_word('events')}",
            f"while {self.part()} is {self.common_word('states')}",
            (
                f"if {self.thing()} is {self.common_word('states')} "
                f"and {self.thing()} {self.common_word('events')}"
            ),
            f"if the {measure} {self.rng.choice(['exceeds', 'falls below'])} {self.figure()} {unit}",
            f"after {self.person()} has asked for {self.thing()}",
            f"before {self.thing()} {self.common_word('events')}",
            f"unless {self.thing()} is {self.common_word('states')}",
            f"in {self.pick_skewed(self.names)} mode",
        ])  # fmt: skip

    def complement(self) -> str:
        choices = [
            f"of {self.thing()}",
            f"and {self.thing()}",
            f"for {self.thing('each')}",
            f"received from {self.part()}",
            f"on behalf of {self.person()}",
            f"that belongs to {self.thing()}",
            self.common_word("manners"),
            self.common_word("purposes"),
        ]
        chosen = sorted(self.rng.sample(range(len(choices)), self.rng.choice([0, 1, 1, 2, 2, 3])))
        return " ".join([self.thing(), *(choices[at] for at in chosen)])

    def demand(self) -> Sentence:
        condition = self.condition() if self.chance(0.5) else ""
        return Sentence(self.part(), self.verb(), self.complement(), "shall", "", condition, self.chance(0.7))

    def requirement(self) -> Sentence:
        plain = self.demand()
        measure, unit = self.domain_word("measures").split(":")
        bound = f"{self.rng.choice(['below', 'above', 'at'])} {self.figure()} {unit}"
        return self.rng.choice([
            plain,
            replace(plain, modal=self.rng.choice(["must", "should", "may", "will"])),
            replace(plain, modal=self.rng.choice(["shall not", "must never"])),
            replace(plain, limit=f"within {self.duration()}"),
            replace(plain, limit=f"every {self.duration()}"),
            replace(plain, verb=self.rng.choice(self.common_word("opposites").split("/"))),
            replace(plain, subject=self.person(), modal="shall be able to"),
            replace(plain, subject=f"{self.rng.choice(['only ', ''])}{self.person()}", modal="may"),
            replace(plain, subject="the system", modal=f"shall allow {self.person()} to"),
            replace(plain, verb="keep", rest=f"the {measure} of {self.thing()}", limit=bound),
            replace(plain, subject=f"the {measure} of {self.part()}", verb="remain", rest=bound),
            replace(plain, subject=self.thing("every"), verb="include"),
            replace(plain, subject=self.complement(), verb="be", rest=f"available to {self.person()}"),
            replace(plain, limit=f"and shall then {self.verb()} {self.thing()}"),
        ])  # fmt: skip

    def conflict(self) -> tuple[Sentence, Sentence]:
        """Two requirements that cannot both be met. The second is worded a little differently."""
        first, figure = self.demand(), self.figure()
        second = replace(first, modal="must", condition_leads=not first.condition_leads)
        if self.chance(0.5):
            second = replace(second, rest=f"{second.rest} {self.common_word('purposes')}")
        verb, opposite = self.common_word("opposites").split("/")
        soon, late = f"within {figure} seconds", f"after at least {figure} minutes"
        often, seldom = f"every {figure} minutes", f"every {figure} hours"
        return self.rng.choice([
            (first, replace(second, modal="must not")),
            (replace(first, verb=verb), replace(second, verb=opposite)),
            (replace(first, limit=soon), replace(second, limit=late)),
            (replace(first, limit=often), replace(second, limit=seldom)),
        ])  # fmt: skip


def varied(size: int, seed: int) -> tuple[list[str], list[tuple[str, str]]]:
    """Distinct texts in random order, and the conflicting pairs that were planted among them."""
    rng = random.Random(seed)
    texts: dict[str, None] = {}
    planted = []
    while len(texts) < size:
        subsystem = Subsystem(rng)
        for _ in range(rng.randint(10, 150)):
            is_planted = subsystem.chance(PLANTED_SHARE)
            new = [str(it) for it in (subsystem.conflict() if is_planted else [subsystem.requirement()])]
            fits = all(len(text.split()) in LENGTHS and text not in texts for text in new)
            if fits and len(texts) + len(new) <= size:
                texts.update(dict.fromkeys(new))
                if is_planted:
                    planted.append((new[0], new[1]))
    return rng.sample(list(texts), size), planted


def copies(size: int) -> list[str]:
    return ["When the lid is open, the controller shall stop the fan within 2 seconds."] * size


def template(size: int) -> list[str]:
    text = "When sensor S{0} reports a fault, the controller shall close valve V{0} within {1} ms."
    return [text.format(at, 100 + at % 9 * 50) for at in range(size)]


def write(texts: list[str], path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("id", "text"), *((f"R-{at}", text) for at, text in enumerate(texts, 1))])
