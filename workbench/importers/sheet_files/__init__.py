"""CSV, xlsx and ReqIF files, each read as a grid of what its cells show."""
