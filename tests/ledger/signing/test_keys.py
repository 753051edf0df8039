import json
import shutil
from pathlib import Path

import pytest

from workbench.ledger.errors import LedgerError, Refused
from workbench.ledger.signing import sealing
from workbench.ledger.signing.asking import asking_through
from workbench.ledger.signing.keys import Signer, is_signed_by, new_signer, parse_key, read_key
from workbench.overwriting import Protected, write_output
from workbench.workspace.person import known_name

FORMATS = Path(__file__).parents[2] / "formats"
P = 2**255 - 19
D = -121665 * pow(121666, -1, P) % P
ORDER = 2**252 + 27742317777372353535851937790883648493


def add(a, b):
    t = D * a[0] * b[0] * a[1] * b[1]
    return (a[0] * b[1] + a[1] * b[0]) * pow(1 + t, -1, P) % P, (a[1] * b[1] + a[0] * b[0]) * pow(1 - t, -1, P) % P


def small_points():
    """Worked out from the curve: a point times the large order lies in the small group."""
    for y in range(2, 50):
        square = (y * y - 1) * pow(D * y * y + 1, -1, P) % P
        root = pow(square, (P + 3) // 8, P)
        for x in (x for x in (root, root * pow(2, (P - 1) // 4, P) % P) if x * x % P == square):
            point, group = (0, 1), [(0, 1)]
            for bit in f"{ORDER:b}":
                point = add(add(point, point), (x, y) if bit == "1" else (0, 1))
            while (following := add(group[-1], point)) != (0, 1):
                group.append(following)
            if len(group) == 8:
                return group
    raise AssertionError


def test_every_spelling_of_a_key_of_small_order_is_refused_and_signs_nothing():
    spellings = {
        y + wrap + sign for _, y in small_points() for wrap in (0, P) for sign in (0, 2**255) if y + wrap < 2**255
    }
    assert len(spellings) == 14
    forged = "01" + "00" * 63
    for key in (number.to_bytes(32, "little").hex() for number in spellings):
        with pytest.raises(LedgerError, match="Anybody"):
            parse_key(key)
        assert not any(is_signed_by(key, forged, bytes([message])) for message in range(40))
    key = new_signer("Engineer").key
    assert parse_key(key) == key


def test_a_stored_key_with_a_passphrase_is_asked_for_once_and_only_to_sign(monkeypatch, tmp_path):
    monkeypatch.setattr(sealing, "_opened", {})
    path, answers = Path(shutil.copy(FORMATS / "signing-key-2.json", tmp_path)), ["", "wrong", "sample passphrase"]
    signer = read_key(path)
    assert signer.key == Signer("Sample", bytes(range(32))).key
    with pytest.raises(Refused, match="WORKBENCH_PASSPHRASE"):
        signer.sign(b"text")
    with asking_through(lambda prompt: answers.pop(0)):
        with pytest.raises(Refused, match="stays locked"):
            signer.sign(b"text")
        assert all(is_signed_by(signer.key, read_key(path).sign(b"text"), b"text") for _ in range(2))
    with pytest.raises(Protected):
        write_output(path, b"")
    path.write_text(json.dumps(json.loads(path.read_text()) | {"sealed": "00"}))
    with pytest.raises(LedgerError, match="damaged"):
        read_key(path)


def test_a_stored_name_is_read(private_home):
    (private_home / "settings").mkdir()
    shutil.copy(FORMATS / "person-1.json", private_home / "settings/person.json")
    assert known_name() == "Sample engineer"
