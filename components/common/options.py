"""Reads a caller's resource options."""

import json
from collections.abc import Mapping
from typing import Any

import pulumi

from gpufleet.plan.cloud import Cloud
from gpufleet.pulumi_private import state_of

Options = pulumi.ResourceOptions


def _providers(opts: Options) -> dict[str, pulumi.ProviderResource]:
    given = opts.providers or ()
    listed = [*(given.values() if isinstance(given, Mapping) else given), opts.provider]
    return {provider.package: provider for provider in listed if provider}


def with_providers(opts: Options | None, *defaults: pulumi.ProviderResource | None) -> Options:
    """Returns the options with all providers in `providers`, which any resource accepts."""
    merged = Options.merge(opts, None)
    providers = {provider.package: provider for provider in defaults if provider}
    merged.provider, merged.providers = None, providers | _providers(merged) or None
    return merged


def for_a_sibling(opts: Options | None, suffix: str = "") -> Options:
    """Returns the options for a resource beside a component, whose name ends in the suffix."""
    shared = with_providers(opts)
    # It moves and is renamed with the component. A whole URN, or a type, fits only that.
    shared.aliases = [
        pulumi.Alias(
            name=f"{alias.name}{suffix}" if isinstance(alias.name, str) else alias.name,
            parent=alias.parent,
            stack=alias.stack,
            project=alias.project,
        )
        for alias in shared.aliases or ()
        if isinstance(alias, pulumi.Alias) and not isinstance(alias.type_, str)
    ]
    return shared


def explicit_provider(package: str, opts: Options | None) -> pulumi.ProviderResource | None:
    """Returns the provider that a component's children would get, unless it is the default."""
    opts = opts or Options()
    inherited = opts.parent.get_provider(f"{package}:index:Any") if opts.parent else None
    return _providers(opts).get(package, inherited)


def provider_setting(provider: pulumi.ProviderResource, name: str) -> Any:
    """Returns one of a provider's arguments, by its camelCase name. Waits for the provider."""
    value = state_of(provider).get(name)
    return json.loads(value) if isinstance(value, str) and value.startswith("[") else value


def package_of(cloud: Cloud) -> str:
    return cloud.sdk.removeprefix("pulumi-")


def place_of(cloud: Cloud, opts: Options | None) -> dict[str, str]:
    """Returns the region and the project, by the keys that a stack file has for them."""
    provider, found = explicit_provider(package_of(cloud), opts), {}
    for key in filter(None, (cloud.project_key, *cloud.location_keys)):
        package, _, name = key.partition(":")
        # An explicit provider does not read the stack's configuration.
        found[key] = (
            provider_setting(provider, name) if provider else pulumi.Config(package).get(name)
        )
    return {key: value for key, value in found.items() if value}
