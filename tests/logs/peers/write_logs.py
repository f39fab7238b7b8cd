"""Have the real tools write `tests/logs/fixtures/` again.

    python -m tests.logs.peers.write_logs [inspect] [promptfoo] [lm_eval]

Each tool must be on PATH. lm-eval's multiple-choice task downloads the tokenizer of distilgpt2.
The logs are kept as written, except that the folder of the run, the home folder and $PEERS (where
the tools are installed) become /home/someone.
"""

import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from gitbench.importers.logs.archive import zipfile
from tests.logs.peers.stand_in import STALLED, serving

HERE = Path(__file__).parent
FIXTURES = HERE.parent / "fixtures"
QUIET = ("TELEMETRY", "UPDATE", "REMOTE_GENERATION", "SHARING")
UNCOUNTED = {"HF_UPDATE_DOWNLOAD_COUNTS": "0", "HF_HUB_DISABLE_TELEMETRY": "1"}


def environment(url, folder):
    return os.environ | {
        **{f"PROMPTFOO_DISABLE_{name}": "1" for name in QUIET},
        **dict.fromkeys(("HTTPS_PROXY", "HTTP_PROXY", "https_proxy", "http_proxy"), url),
        **dict.fromkeys(("NO_PROXY", "no_proxy"), "127.0.0.1"),
        "OPENAI_API_KEY": "sk-kept-out-of-the-ledger",
        "OPENAI_BASE_URL": f"{url}/v1",
        "LOCAL_API_KEY": "sk-kept-out-of-the-ledger",
        "LOCAL_BASE_URL": f"{url}/v1",
        "PROMPTFOO_CONFIG_DIR": f"{folder}/promptfoo",
        "XDG_DATA_HOME": f"{folder}/data",
    }


def interrupt(command, url, folder):
    """Press Ctrl-C once the slow model has stopped answering."""
    STALLED.clear()
    with subprocess.Popen(command, cwd=folder, env=environment(url, folder)) as process:
        STALLED.wait(300)
        time.sleep(10)
        process.send_signal(signal.SIGINT)


def inspect(url, folder):
    runs = {
        "old.eval": "sums old --epochs 2 --temperature 0",
        "new.eval": "sums new --epochs 2 --temperature 0.5",
        "old.json": "sums old -T n=2 --log-format json",
        "agent-old.eval": "agent old",
        "agent-new.eval": "agent new",
        "choices.eval": "choices old",
        "cancelled.eval": "sums slow --epochs 2 --log-buffer 1 --max-samples 16",
    }
    for name, words in runs.items():
        task, model, *more = words.split()
        command = ["inspect", "eval", f"sums.py@{task}", "--model", f"openai-api/local/{model}"]
        command += ["--no-fail-on-error", "--display", "none", "--log-dir", name, *more]
        if model == "slow":
            interrupt(command, url, folder)
        else:
            subprocess.run(command, cwd=folder, env=environment(url, folder), check=True)
        keep(next((folder / name).glob("*" + Path(name).suffix)), f"inspect/{name}", folder)


def promptfoo(url, folder):
    runs = {
        "pair.json": "promptfoo.yaml --repeat 2",
        "tools.json": "promptfoo-tools.yaml",
        "graders.json": "promptfoo-graders.yaml",
        "paused.json": "promptfoo.yaml -j 1 --providers openai:chat:slow",
    }
    for name, words in runs.items():
        command = ["promptfoo", "eval", "--no-cache", "--no-table", "-o", name, "-c"]
        command += words.split()
        if "slow" in words:
            interrupt(command, url, folder)
            command = ["promptfoo", "export", "eval", "latest", "-o", name]
        subprocess.run(command, cwd=folder, env=environment(url, folder))
        keep(folder / name, f"promptfoo/{name}", folder)


def lm_eval(url, folder):
    (folder / "sums.jsonl").write_text("".join(json.dumps({"a": a}) + "\n" for a in range(1, 5)))
    chat = f"base_url={url}/v1/chat/completions"
    plain = f"base_url={url}/v1/completions,tokenizer=distilbert/distilgpt2"
    for model in ("old", "new"):
        runs = {
            "sums": ["local-chat-completions", f"model={model},{chat}", "--apply_chat_template"],
            "choices": ["local-completions", f"model={model},{plain}"],
        }
        for task, (kind, arguments, *more) in runs.items():
            out = folder / f"{task}-{model}"
            command = [
                "lm_eval",
                "--model",
                kind,
                "--model_args",
                arguments,
                *more,
                "--log_samples",
            ]
            command += ["--include_path", "tasks", "--tasks", task, "--output_path", out]
            subprocess.run(command, cwd=folder, env=os.environ | UNCOUNTED, check=True)
            shutil.rmtree(FIXTURES / "lm_eval" / out.name, ignore_errors=True)
            for file in out.glob("*/*"):
                keep(file, f"lm_eval/{out.name}/{file.name}", folder)


def keep(file, name, folder):
    def scrubbed(data):
        for own in (folder, os.environ.get("PEERS", folder), Path.home()):
            data = data.replace(os.fsencode(own), b"/home/someone")
        return data

    target = FIXTURES / name
    target.parent.mkdir(parents=True, exist_ok=True)
    if file.suffix != ".eval":
        target.write_bytes(scrubbed(file.read_bytes()))
        return
    with zipfile.ZipFile(file) as written, zipfile.ZipFile(target, "w") as kept:
        for member in written.infolist():
            kept.writestr(member.filename, scrubbed(written.read(member)), member.compress_type)


def main():
    signal.signal(signal.SIGINT, signal.default_int_handler)  # Or a child may ignore it.
    tools = {tool.__name__: tool for tool in (inspect, promptfoo, lm_eval)}
    with serving() as url, tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        shutil.copytree(HERE, folder, dirs_exist_ok=True)
        for tool in sys.argv[1:] or tools:
            tools[tool](url, folder)


if __name__ == "__main__":
    main()
