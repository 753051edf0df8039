"""What an outside assistant may do with one folder of studies, and the server that offers it."""
