"""What a stack gets, worked out from its spec. Pure: no Pulumi, no network."""
