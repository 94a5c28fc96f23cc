"""Spares Pulumi the aliases that we can never need."""

import pulumi


def without_dated_aliases(opts: pulumi.ResourceOptions | None) -> pulumi.ResourceOptions:
    """Drops the SDK's aliases to every dated API version, about 100 for a pool.

    We never used those types, and resolving them costs a tenth of a second per pool.
    """

    def drop(args: pulumi.ResourceTransformationArgs) -> pulumi.ResourceTransformationResult:
        args.opts.aliases = [
            alias
            for alias in args.opts.aliases or ()
            if "/v20" not in str(getattr(alias, "type_", ""))
        ]
        return pulumi.ResourceTransformationResult(args.props, args.opts)

    return pulumi.ResourceOptions.merge(opts, pulumi.ResourceOptions(transformations=[drop]))
