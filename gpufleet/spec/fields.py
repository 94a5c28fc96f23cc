"""Field types that take what people write and give one tidy spelling."""

import ipaddress
import re
from collections.abc import Callable, Iterator
from typing import Annotated, Any, ClassVar, TypeVar, get_args

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    GetPydanticSchema,
    WithJsonSchema,
    model_validator,
)
from pydantic.alias_generators import to_camel
from pydantic_core.core_schema import (
    no_info_after_validator_function,
    no_info_before_validator_function,
    no_info_wrap_validator_function,
)

from gpufleet.problems import suggestion

# How a secret is shown.
SECRET = "[secret]"
# Stands for a value that the plan cannot see, such as a `secure:` one without the engine to
# decrypt it. The part after the colon tells two such values apart.
OPAQUE = re.compile(r"\[(secret|input)(:\w+)?\]")

Item = TypeVar("Item")


def is_opaque(value: object) -> bool:
    return isinstance(value, str) and bool(OPAQUE.fullmatch(value))


class Model(BaseModel):
    # Deferred, so that one validator is built for the whole file, and `plan` starts sooner.
    model_config = ConfigDict(
        alias_generator=to_camel, extra="forbid", frozen=True, defer_build=True
    )

    # Whether a scalar may stand for a map that holds only the first key.
    shorthand: ClassVar[bool] = False

    @model_validator(mode="before")
    @classmethod
    def _tidy(cls, value: Any) -> Any:
        if isinstance(value, dict):
            # A key with nothing after it is as good as absent, unless it is misspelt.
            known = cls.keys()
            return {k: v for k, v in value.items() if v is not None or k not in known}
        if cls.shorthand and isinstance(value, str | int | float):
            return cls.expand(value)
        return value

    @classmethod
    def expand(cls, scalar: str | float) -> dict[str, Any]:
        return {cls.keys()[0]: scalar}

    @classmethod
    def keys(cls) -> list[str]:
        return [field.alias or name for name, field in cls.model_fields.items()]

    def given(self) -> list[str]:
        """Returns the keys that the user wrote."""
        fields = type(self).model_fields
        return [fields[name].alias or name for name in fields if name in self.model_fields_set]


def models_in(annotation: Any) -> Iterator[type[Model]]:
    """Yields the models that a field's type mentions."""
    if isinstance(annotation, type) and issubclass(annotation, Model):
        yield annotation
    for argument in get_args(annotation):
        yield from models_in(argument)


def as_text(value: Any) -> Any:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int):
        return str(value)
    if isinstance(value, float):
        raise ValueError(
            f"YAML reads this as the number {value}, which drops trailing zeros. Put it in quotes."
        )
    return value


def _as_count(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError("must be a whole number.")
    return value


def _as_list(value: Any) -> Any:
    return [value] if isinstance(value, str | int) else value


def _as_version(value: Any) -> Any:
    # 1.35 survives being read as a number; 1.30 does not.
    if isinstance(value, float) and re.fullmatch(r"1\.\d\d", str(value)):
        return str(value)
    if isinstance(value, float):
        raise ValueError(f'YAML reads this as the number {value}. Quote it, as in "{value}0".')
    return as_text(value)


def _as_cidr(value: str) -> str:
    try:
        return value if is_opaque(value) else str(ipaddress.IPv4Network(value))
    except ValueError:
        raise ValueError("must be an IPv4 range, such as 203.0.113.0/24.") from None


def _validator(kind: Callable[..., Any], function: Callable[..., Any]) -> GetPydanticSchema:
    """Attaches a function to a type that many keys use.

    BeforeValidator and WrapValidator would inspect it once for each key, which slows `plan`.
    """
    return GetPydanticSchema(lambda source, handler: kind(function, handler(source)))


def matching(pattern: str, expected: str) -> GetPydanticSchema:
    """Checks text against a pattern. `expected` says the same in words."""

    def fits(text: str) -> bool:
        return is_opaque(text) or bool(re.fullmatch(pattern, text, re.ASCII))

    def check(value: Any, as_string: Callable[[Any], str]) -> str:
        # A decimal is told to go in quotes, but only where that would help.
        is_hopeless = isinstance(value, float) and not (fits(f"{value}") or fits(f"{value}0"))
        if is_hopeless or not fits(text := as_string(value)):
            raise ValueError(f"must be {expected}.")
        return text

    return _validator(no_info_wrap_validator_function, check)


def one_of(literal: Any) -> BeforeValidator:
    """Matches a choice whatever its case, hyphens and underscores."""
    choices: tuple[str, ...] = get_args(literal)

    def normalize_choice(word: str) -> str:
        return re.sub(r"[-_ ]", "", word.lower())

    def pick(value: Any) -> str:
        word = value if isinstance(value, str) else ""
        for choice in choices:
            if normalize_choice(choice) == normalize_choice(word):
                return choice
        raise ValueError(f"must be one of {', '.join(choices)}.{suggestion(word, choices)}")

    return BeforeValidator(pick)


DNS_LABEL = r"[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?"
_LABEL_NAME = r"[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?"
_LABEL_RULE = "up to 63 letters, digits, '-', '_' and '.', with a letter or digit at each end"

Text = Annotated[
    str,
    _validator(no_info_before_validator_function, as_text),
    WithJsonSchema({"type": ["string", "integer", "boolean"]}),
]
Word = Annotated[Text, matching(r"[!-~]{1,2048}", "one word of ASCII letters, digits and signs")]
LowerWord = Annotated[Word, _validator(no_info_after_validator_function, str.lower)]
Name = Annotated[Text, matching(DNS_LABEL, "up to 63 lower-case letters, digits and '-'")]
ObjectName = Annotated[
    Text, matching(rf"{DNS_LABEL}(\.{DNS_LABEL})*", "lower-case letters, digits, '-' and '.'")
]
LabelKey = Annotated[
    Text,
    matching(
        rf"((?=[^/]{{1,253}}/){DNS_LABEL}(\.{DNS_LABEL})*/)?{_LABEL_NAME}",
        f"an optional domain and '/', then {_LABEL_RULE}",
    ),
]
LabelValue = Annotated[Text, matching(f"({_LABEL_NAME})?", _LABEL_RULE)]
Labels = dict[LabelKey, LabelValue]
Image = Annotated[Text, matching(r"[\w][-\w.:/@]*", "an image, such as example.com/team/app:1.2")]
Cidr = Annotated[Text, AfterValidator(_as_cidr)]
KubernetesVersion = Annotated[
    str,
    BeforeValidator(_as_version),
    AfterValidator(lambda version: version.removeprefix("v")),
    matching(r"1\.\d\d(\.\d{1,3}(-gke\.\d{1,9})?)?", 'a Kubernetes version, such as "1.35"'),
]
Count = Annotated[int, Field(ge=0, le=100_000), BeforeValidator(_as_count)]
Positive = Annotated[int, Field(ge=1, le=100_000), BeforeValidator(_as_count)]
List = Annotated[tuple[Item, ...], BeforeValidator(_as_list)]
# Order and repeats mean nothing, so they must not show up as a change.
Set = Annotated[List[Item], AfterValidator(lambda items: tuple(sorted(set(items))))]
