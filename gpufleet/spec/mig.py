"""The keys that split a pool's GPUs."""

from typing import Annotated

from pydantic import AfterValidator, Field

from gpufleet.spec.fields import LowerWord, Model, matching


class MigSpec(Model):
    shorthand = True

    profile: Annotated[
        LowerWord,
        AfterValidator(lambda profile: profile.removeprefix("all-")),
        matching(r"\dg\.\d{1,4}gb", "one profile for every GPU, such as 1g.10gb"),
    ] = Field(description="Such as `1g.10gb`. Every GPU of the pool is split this way.")
