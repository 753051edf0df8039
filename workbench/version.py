"""The release's number. Evidence records it, so a new one makes earlier evidence stale."""

VERSION = "0.1.0"
