"""Worker processes, in which solving, reading and plotting run where they can be stopped and cannot stall a window.

`pool` is the caller's side, `serving` the worker's, and `messages` what passes between them. Workers only compute:
they write nothing, so a call that was lost with its worker is simply made again.
"""

FLAG = "--worker-process"
