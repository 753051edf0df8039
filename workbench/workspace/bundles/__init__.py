"""Review bundles: making, reading and verifying them. Nothing in a bundle is unpacked or run."""
