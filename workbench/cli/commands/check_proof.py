"""`workbench check-proof`: whether a certificate proves a study's paradox."""

from __future__ import annotations

import argparse
from pathlib import Path

from workbench.cli import exits
from workbench.cli.arguments import Commands, add_command, add_json, add_set, add_study, add_with_decisions, load_study
from workbench.cli.output import print_json, say


def register(commands: Commands) -> None:
    parser = add_command(commands, "check-proof", "Check a certificate that a study has no design.", _check_proof)
    add_study(parser)
    parser.add_argument("certificate", metavar="FILE", type=Path, help="a certificate written by solve --proof")
    add_set(parser)
    add_with_decisions(parser)
    add_json(parser)


def _check_proof(arguments: argparse.Namespace) -> int:
    from workbench.proofs.certificate import CertificateError, read
    from workbench.proofs.checker import check

    study = load_study(arguments)
    try:
        certificate = read(arguments.certificate)
        check(study, certificate)
    except CertificateError as error:
        if arguments.json:
            print_json({"proved": False, "reason": str(error)})
        else:
            say(f"{arguments.certificate} does not prove that this study has no design: {error}.")
        return exits.FAILED
    if arguments.json:
        print_json({"proved": True, "constraints": certificate.constraints, "branches": len(certificate.branches)})
    else:
        say(f"Proved: no design within the variables' ranges meets {', '.join(certificate.constraints)}.")
    return exits.PASSED
