"""Load prompt datasets with Hugging Face `datasets`, hold reward.py to `score`, and run the manual's examples.

Usage: prompts_check.py PATH_TO_BOARDMILL
"""

import contextlib
import importlib
import itertools
import json
import os
import random
import re
import runpy
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pyarrow as pa  # type: ignore[import-untyped, unused-ignore]
import pyarrow.parquet as pq  # type: ignore[import-untyped, unused-ignore]
import yaml  # type: ignore[import-untyped, unused-ignore]

Row = dict[str, Any]

PROGRAM = Path(sys.argv[1]).resolve()
PROJECT = Path(__file__).resolve().parent.parent


def expect(got: object, want: object, what: str) -> None:
    if got != want:
        sys.exit(f"prompts_check: {what}:\n got  {got!r:.600}\n want {want!r:.600}")


def code_blocks(page: str) -> list[tuple[str, str]]:
    return re.findall(r"^```(\w+)\n(.*?)^```$", (PROJECT / "docs" / page).read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)


def shell(script: str) -> None:
    with_program = f'boardmill() {{ "$BOARDMILL" --quiet "$@"; }}\n{script}'
    subprocess.run(["bash", "-ec", with_program], env={**os.environ, "BOARDMILL": str(PROGRAM)}, check=True, stdout=subprocess.DEVNULL)


def load(folder: str) -> Any:
    """Import late, since `datasets` reads its settings from the environment once."""
    return importlib.import_module("datasets").load_dataset(folder)


def all_rows(folder: str) -> list[Row]:
    return [row for split in load(folder).values() for row in split.to_list()]


def reward_file(folder: str) -> dict[str, Any]:
    return runpy.run_path(str(Path(folder, "reward.py").resolve()))


def score(dataset: str, outputs: Sequence[tuple[str, str]], by: str, *flags: str) -> Any:
    lines = "".join(json.dumps({"uid": uid, "output": output}) + "\n" for uid, output in outputs)
    command = [str(PROGRAM), "score", dataset, "-", "--json", "--by", by, *flags]
    return json.loads(subprocess.run(command, input=lines, stdout=subprocess.PIPE, text=True, check=True).stdout)


def boxed(text: str) -> str:
    return f"So it is $\\boxed{{{text}}}$."


def check_manual() -> None:
    for language, code in code_blocks("prompts.md"):
        if language == "sh":
            shell(code)
        else:
            exec(code, {})  # noqa: S102


def check_as_trainers_read(folder: str) -> None:
    rewards = reward_file(folder)
    for split, rows in load(folder).items():
        for index, row in enumerate(rows):
            expect(row["prompt"], [{"role": "user", "content": row["question"]}], "prompt")
            expect((row["extra_info"]["split"], row["extra_info"]["index"]), (split, index), "extra_info")
            grid = re.findall(r"^[0-6SY](?: [0-6SY])*$", row["question"], re.MULTILINE)
            expect((len(grid), "".join(grid).replace(" ", "")), (row["height"], row["board"]), "the board in the question")
            as_verl = {"data_source": row["data_source"], "ground_truth": row["reward_model"]["ground_truth"], "extra_info": row["extra_info"]}
            expect(rewards["compute_score"](solution_str=boxed(row["solution"]), **as_verl), 1.0, "the solution's reward")
            echo = rewards["compute_score"](solution_str=row["question"], boxed_only=True, **as_verl)
            expect(echo, 0.0, "the reward for repeating the question")


def check_messages(rewards: dict[str, Any]) -> None:
    """TRL passes texts or messages, and the row's columns as lists."""
    right = boxed("12")
    says, calls, tool = {"role": "assistant", "content": right}, {"role": "assistant", "tool_calls": []}, {"role": "tool", "content": right}
    in_parts = [{"type": "image"}, {"type": "text", "text": right}, {"type": "thinking", "text": boxed("13")}]
    for completion, want in [
        (right, [1.0, 1.0]),
        ("It is 12.", [1.0, 0.0]),
        ([says], [1.0, 1.0]),
        ([calls, tool, says], [1.0, 1.0]),
        ([says, calls], [0.0, 0.0]),
        ([calls, tool], [0.0, 0.0]),
        ([{**says, "content": None}], [0.0, 0.0]),
        ([{**says, "content": in_parts}], [1.0, 1.0]),
        ([], [0.0, 0.0]),
    ]:
        batch = {"prompts": ["?"], "completions": [completion], "reward_model": [{"ground_truth": "12"}], "trainer_state": None}
        expect(rewards["reward"](**batch) + rewards["boxed_reward"](**batch), want, f"TRL's rewards for {completion}")


def check_task_file(folder: str, split: str) -> None:
    """Follow task.yaml as lm-evaluation-harness does, from a working folder that is not the dataset's."""
    rewards = reward_file(folder)
    yaml.add_constructor("!function", lambda _, node: rewards[node.value.removeprefix("reward.")], yaml.SafeLoader)
    task = yaml.safe_load(Path(folder, "task.yaml").read_text(encoding="utf-8"))
    expect((task["output_type"], task["test_split"]), ("generate_until", split), "task.yaml")
    odd_folder = shutil.copytree(folder, Path("odd[1]", folder))
    docs = reward_file(str(odd_folder))["load_splits"](**task["metadata"], **task["dataset_kwargs"])[split].to_list()
    expect(task["custom_dataset"], rewards["load_splits"], "the loader of task.yaml")
    [stop] = task["generation_kwargs"]["until"]
    expect(stop in task["fewshot_delimiter"], True, "whether an output stops where another example would start")
    expect(docs, load(folder)[split].to_list(), "the rows of task.yaml")
    metric = task["metric_list"][0]["metric"]
    for doc in docs:
        expect(doc[task["doc_to_text"]], doc["question"], "the text of task.yaml")
        target = doc[task["doc_to_target"]]
        expect(task["fewshot_config"]["doc_to_target"](doc), f"\\boxed{{{target}}}", "an example's answer")
        expect([task["process_results"](doc, [boxed(text)]) for text in (target, target + "1U")], [{metric: 1.0}, {metric: 0.0}], "its metric")


def check_every_facing() -> None:
    """The facings that earn a reward are exactly the optimal ones."""
    shell("""boardmill run cctv --size 4x5 --cameras 0..4 --walls 3 -n 12 -o runs/few
             boardmill export runs/few -o few --format prompts --ask facings --unique --labels optimal_count""")
    compute_score, outputs, want = reward_file("few")["compute_score"], [], {}
    for row in all_rows("few"):
        tries = [boxed(" ".join(letters)) for letters in itertools.product("URDL", repeat=len(row["solution"]))]
        outputs += [(row["uid"], output) for output in tries]
        want[row["uid"]] = row["optimal_count"] * 2 ** row["board"].count("2") * 4 ** row["board"].count("5")
        expect(sum(compute_score("", output, row["reward_model"]["ground_truth"]) for output in tries), want[row["uid"]], "rewarded facings")
    expect({group["key"]["uid"]: group["correct"] for group in score("few", outputs, "uid")["groups"]}, want, "right facings")


def spliced(cases: Sequence[Row], count: int) -> list[Row]:
    """Cut and join the shared outputs, to reach corners of the two readers that no written case does."""
    chance, mixed = random.Random(1941), []
    for case in chance.choices(cases, k=count):
        output = case["output"]
        for other in chance.choices(cases, k=chance.randint(1, 2)):
            at, start = chance.randint(0, len(output)), chance.randint(0, len(other["output"]))
            output = output[:at] + other["output"][start : start + chance.choice([1, 2, 5, 50])] + output[at + chance.randint(0, 1) :]
        mixed.append({"truth": case["truth"], "output": output})
    return mixed


def check_agreement(rewards: dict[str, Any]) -> None:
    lines = (PROJECT / "cmd/internal/score/testdata/outputs.jsonl").read_text(encoding="utf-8").splitlines()
    cases = [json.loads(line) for line in lines]
    cases += spliced(cases, 40_000)
    cases.append({"truth": "7" * 5000, "output": boxed("7" * 5000), "verdict": "correct"})
    uids = [str(i) for i in range(len(cases))]
    pq.write_table(pa.table({"uid": uids, "reward_model": [{"ground_truth": case["truth"]} for case in cases]}), "cases.parquet")
    outputs = [(uid, case["output"]) for uid, case in zip(uids, cases, strict=True)]
    for boxed_only in False, True:
        groups = score("cases.parquet", outputs, "uid", f"--boxed-only={boxed_only}")["groups"]
        for case, group in zip(cases, groups, strict=True):
            reward = rewards["compute_score"]("", case["output"], case["truth"], boxed_only=boxed_only)
            expect(reward, group["correct"], f"reward.py beside score on {case}")
            if "verdict" in case and not boxed_only:
                expect(reward, float(case["verdict"] == "correct"), f"reward.py on {case}")
            if case["truth"].isdigit():
                expect(rewards["read_count"](case["output"], boxed_only) is None, group["unparsed"], f"whether {case} has a result")


def check_five_levels() -> None:
    """Its folder has the name of an earlier one, which `datasets` must not serve from its cache."""
    [example] = [code for language, code in code_blocks("datasets.md") if language == "sh" and "--format prompts" in code and "--balance" in code]
    shell(example)
    [folder] = [str(path.parent) for path in Path().rglob("task.yaml")]
    rows = all_rows(folder)
    expect(list(Counter(row["run"] for row in rows).values()), [4000] * 5, "the rows of each level")
    expect(({row["puzzle"] for row in rows}, len({row["uid"] for row in rows})), ({"cctv", "princess"}, 20_000), "puzzles and questions")
    outputs = [(row["uid"], boxed(row["solution"] if row["puzzle"] == "princess" else "-1")) for row in rows]
    by_puzzle = {group["key"]["puzzle"]: group["accuracy"] for group in score(folder, outputs, "puzzle")["groups"]}
    expect(by_puzzle, {"cctv": 0, "princess": 1}, "the accuracy by puzzle")


with tempfile.TemporaryDirectory() as temporary, contextlib.chdir(temporary):
    os.environ.update(HF_HOME=f"{temporary}/cache", HF_HUB_OFFLINE="1", HF_DATASETS_OFFLINE="1", HF_DATASETS_DISABLE_PROGRESS_BARS="1")
    check_manual()
    for dataset, scored_split in [("questions", "test"), ("turns", "train")]:
        check_as_trainers_read(dataset)
        check_task_file(dataset, scored_split)
    check_messages(reward_file("questions"))
    check_every_facing()
    check_agreement(reward_file("questions"))
    Path("levels").mkdir()
    with contextlib.chdir("levels"):
        check_five_levels()
print("datasets loads the prompts, and reward.py agrees with score")
