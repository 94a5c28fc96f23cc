"""The keys that split a pool's GPUs."""

from typing import Annotated

from pydantic import AfterValidator, Field, model_validator

from gpufleet.spec.fields import LowerWord, Model, Positive, Text, matching

BALANCED = "all-balanced"
# No GPU has room for more, and the name of a layout must fit a label.
_MOST_PROFILES = 4
_PROFILE = r"[1-7]g\.\d{1,4}gb"


def _tidy_profile(word: str) -> str:
    profile = word.removeprefix("all-")
    return BALANCED if profile == "balanced" else profile


def _smallest_first(layout: dict[str, int]) -> dict[str, int]:
    if not 1 <= len(layout) <= _MOST_PROFILES:
        raise ValueError(f"must have 1 to {_MOST_PROFILES} profiles, such as {{3g.40gb: 2}}.")
    return dict(sorted(layout.items(), key=lambda item: (item[0][0], len(item[0]), item[0])))


class MigSpec(Model):
    shorthand = True

    profile: (
        Annotated[
            LowerWord,
            AfterValidator(_tidy_profile),
            matching(
                rf"\dg\.\d{{1,4}}gb|{BALANCED}",
                f"one profile for every GPU, such as 1g.10gb, or {BALANCED}",
            ),
        ]
        | None
    ) = Field(
        default=None,
        description="Such as `1g.10gb`: every GPU is split into as many of these as fit. "
        f"`{BALANCED}` is NVIDIA's mix of sizes.",
    )
    layout: (
        Annotated[
            dict[Annotated[Text, matching(_PROFILE, "a MIG profile, such as 1g.10gb")], Positive],
            AfterValidator(_smallest_first),
        ]
        | None
    ) = Field(
        default=None,
        description="In place of `profile`: how many of each profile every GPU gets, such as "
        "`{3g.40gb: 1, 2g.20gb: 2}`.",
    )

    @model_validator(mode="after")
    def _has_one_of_the_two(self) -> "MigSpec":
        if bool(self.profile) == bool(self.layout):
            raise ValueError("takes either profile or layout. Give exactly one.")
        return self

    @property
    def is_uneven(self) -> bool:
        """Whether each profile needs a resource name of its own."""
        return self.profile in (None, BALANCED)

    def __str__(self) -> str:
        return self.profile or "-".join(f"{n}x{name}" for name, n in (self.layout or {}).items())
