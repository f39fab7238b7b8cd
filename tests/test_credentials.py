import base64
import random
import string

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gitbench.credentials import find_credentials

CHANCE = random.Random(1)


def made(n, alphabet=string.ascii_letters + string.digits):
    return "".join(CHANCE.choices(alphabet, k=n))


PEM = "-----BEGIN RSA PRIVATE KEY-----\n{}\n-----END RSA PRIVATE KEY-----"
BODY = base64.encodebytes(CHANCE.randbytes(300)).decode()
REAL = [
    f"sk-{made(48)}",
    f"sk-proj-{made(20)}_{made(60)}-{made(9)}",
    f"sk-ant-api03-{made(90)}",
    f"sk-{made(32, '0123456789abcdef')}",
    f"ghp_{made(36)}",
    f"github_pat_{made(22)}_{made(59)}",
    f"glpat-{made(20)}",
    f"hf_{made(34, string.ascii_letters)}",
    f"AKIA{made(16, string.ascii_uppercase + '234567')}",
    f"aws_secret_access_key = {made(40)}",
    f"AIza{made(35)}",
    f"xoxb-{made(12, string.digits)}-{made(12, string.digits)}-{made(24)}",
    f"sk_live_{made(24)}",
    f"npm_{made(36)}",
    f"AccountKey={made(86)}==",
    "postgres://app:hunter2@db/app",
    "postgres://user:password@db.acme.io/prod",
    "mongodb+srv://ops:p@ss!w0rd@cluster0.acme.net",
    "redis://:Zq81kkA@10.0.0.4:6379",
    PEM.format(BODY),
    PEM.format(BODY).replace("\n", "\\n"),
    PEM.format(f"Proc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,{made(32)}\n\n{BODY}"),
]


@given(st.sampled_from(REAL), st.text(), st.sampled_from([*" \n\"'`=(:*", "\\n", "é"]), st.text())
def test_a_real_shape_is_found_in_any_text(credential, before, edge, after):
    assert list(find_credentials(f"{before} {edge}{credential} {after}"))


@pytest.mark.parametrize(
    "text",
    [
        "sk-...",
        "sk-" + "x" * 48,
        "sk-proj-" + "0" * 48,
        "sk-your-openai-api-key-goes-here",
        "sk-YOUR_API_KEY_HERE_1234567890",
        "pip install sk-learn-compatible-estimators-v2",
        f"task-{made(40)} and risk-{made(40)}",
        "hf_hub_download_with_progress_and_retries",
        "AKIAIOSFODNN7EXAMPLE",
        "ghp_" + "X" * 36,
        "postgres://user:password@localhost:5432/db",
        "postgres://user:password@...",
        "postgresql://postgres:mysecretpassword@db.example.com/app",
        "mysql://root:<password>@prod.acme.io",
        "mysql://root:${DB_PASSWORD}@prod.acme.io",
        "https://oauth2:$TOKEN@git.acme.io and https://me:****@git.acme.io",
        "https://acme.io:8080/users/ada@acme.io",
        PEM.format("MIIEpAIBAAKCAQEA..."),
        PEM.format("(your key here)"),
    ],
)
def test_placeholders_are_not(text):
    assert list(find_credentials(text)) == []
