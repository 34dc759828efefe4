"""A stand-in for gcloud 528: `python stand_in_gcloud.py HOME ARGUMENT...`.

It knows only commands and flags that the real one has, and contacts nothing. gs://NAME is the
folder HOME/gs/NAME. HOME/setup.json holds its configuration and the faults to act out. If that
names a `hadoop` command, jobs run there; if not, they run as a mapper, a sort and a reducer.
"""

import argparse
import json
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
import uuid
from fnmatch import fnmatchcase
from pathlib import Path

# For each command: how many operands it takes, and its flags beside the global ones.
COMMANDS = {
    "config get": (1, ""),
    "storage cp": (2, ""),
    "storage mv": (2, ""),
    "storage rm": ("+", ""),
    "storage cat": (1, "range"),
    "storage objects list": ("+", ""),
    "dataproc clusters create": (
        1,
        "region image-version num-workers master-machine-type worker-machine-type bucket "
        "temp-bucket master-boot-disk-size worker-boot-disk-size delete-max-idle labels "
        "properties subnet",
    ),
    "dataproc clusters describe": (1, "region"),
    "dataproc clusters delete": (1, "region"),
    "dataproc jobs submit hadoop": ("*", "region cluster jar class jars"),
    "dataproc jobs list": ("*", "region cluster state-filter"),
    "dataproc jobs kill": (1, "region"),
}
ON_THE_MASTER = {
    "file:///usr/lib/hadoop/hadoop-streaming.jar": "hadoop-streaming",
    "file:///usr/lib/hadoop-mapreduce/hadoop-mapreduce-examples.jar": "hadoop-mapreduce-examples",
}


class Refusal(Exception):
    pass


def pairs(text):
    """A dictionary flag, as `gcloud topic escaping` describes it."""
    separator = ","
    if text.startswith("^") and "^" in text[1:]:
        separator, text = text[1:].split("^", 1)
    return dict(item.split("=", 1) for item in text.split(separator))


def matches(name, pattern):
    if "**" in pattern:
        return fnmatchcase(name, pattern) or fnmatchcase(name, pattern.replace("/**/", "/"))
    return name.count("/") == pattern.count("/") and fnmatchcase(name, pattern)


def wait_forever():
    time.sleep(600)
    raise Refusal("nobody ended this command")


class StandIn:
    def __init__(self, home):
        self.home = home
        self.setup = json.loads((home / "setup.json").read_text())
        self.fault = self.setup.get("fault")

    def local(self, text):
        return text.replace("gs://", f"{self.home}/gs/")

    def objects(self, pattern):
        """URL to file. An empty folder stands for the marker that Hadoop's connector leaves."""
        bucket = pattern.split("/")[2]
        if not (self.home / "gs" / bucket).is_dir():
            raise Refusal(f"gs://{bucket} not found: 404.")
        if re.search(r"#\d+$", pattern):
            return {}  # a version that no object has
        found = {}
        for path in sorted((self.home / "gs" / bucket).rglob("*")):
            if path.is_file() or not any(path.iterdir()):
                url = f"gs://{path.relative_to(self.home / 'gs')}" + "/" * path.is_dir()
                found[url] = path
        return {url: path for url, path in found.items() if matches(url, pattern)}

    def sources(self, pattern):
        if pattern.startswith("gs://"):
            found = list(self.objects(pattern).values())
        else:
            found = [path for path in Path("/").glob(pattern.lstrip("/")) if path.is_file()]
        if not found:
            raise Refusal(f"The following URLs matched no objects or files:\n-{pattern}")
        return found

    def drop(self, path):
        path.rmdir() if path.is_dir() else path.unlink()
        while (path := path.parent).parent != self.home / "gs" and not any(path.iterdir()):
            path.rmdir()

    def config_get(self, args):
        if value := self.setup["config"].get(args.operands[0]):
            print(value)
        else:
            print("(unset)", file=sys.stderr)

    def storage_cp(self, args):
        source, target = args.operands
        if re.search(r"[*?\[\]]", target):
            raise Refusal(f"Destination ({target}) must match exactly one URL.")
        found, place = self.sources(source), Path(self.local(target))
        into = target.endswith("/") or place.is_dir() or len(found) > 1
        for path in found:
            copy = place / path.name if into else place
            if target.startswith("gs://"):
                copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, copy)  # an object has no mode bits
        return found

    def storage_mv(self, args):
        for path in self.storage_cp(args):
            if self.fault == "move fails":
                raise Refusal("HTTPError 503: Service Unavailable")
            self.drop(path)

    def storage_rm(self, args):
        for pattern in args.operands:
            for path in self.sources(pattern):
                self.drop(path)

    def storage_cat(self, args):
        first, last = map(int, args.range.split("-"))
        for path in self.sources(args.operands[0]):
            sys.stdout.buffer.write(path.read_bytes()[first : last + 1])

    def storage_objects_list(self, args):
        listed = []
        for pattern in args.operands:
            for url, path in self.objects(pattern).items():
                bucket, name = url.removeprefix("gs://").split("/", 1)
                size = path.stat().st_size if path.is_file() else 0
                listed.append({"bucket": bucket, "name": name, "size": size})
                if url in self.setup.get("noncurrent", []):
                    listed[-1]["noncurrent_time"] = "2025-01-01T00:00:00+0000"
        print(json.dumps(listed))

    def cluster(self, name, args):
        path = self.home / "clusters" / name
        if not path.exists():
            place = f"projects/{args.project}/regions/{args.region}/clusters/{name}"
            raise Refusal(f"NOT_FOUND: Not found: Cluster {place}")
        return json.loads(path.read_text())

    def dataproc_clusters_create(self, args):
        (name,) = args.operands
        if not re.fullmatch(r"[a-z]([-a-z0-9]{0,49}[a-z0-9])?", name):
            raise Refusal(f"INVALID_ARGUMENT: Cluster name '{name}' is not valid")
        if self.fault == "no quota":
            raise Refusal("INVALID_ARGUMENT: Insufficient 'CPUS' quota.")
        broken = self.fault == "broken cluster"
        cluster = {
            "clusterUuid": str(uuid.uuid4()),
            "labels": {} if self.fault == "name taken" else pairs(args.labels),
            "status": {"state": "ERROR", "detail": "No worker"} if broken else {"state": "RUNNING"},
            "config": {"softwareConfig": {"properties": pairs(args.properties)}},
        }
        (self.home / "clusters" / name).write_text(json.dumps(cluster))
        if self.fault == "name taken":
            raise Refusal("ALREADY_EXISTS: Already exists: Failed to create cluster")
        own = Path(self.local(f"gs://{args.bucket}/google-cloud-dataproc-metainfo"))
        (own / cluster["clusterUuid"]).mkdir(parents=True)
        (own / cluster["clusterUuid"] / "cluster.properties").touch()
        if self.fault == "slow creation":
            (self.home / "waiting").touch()
            wait_forever()

    def dataproc_clusters_describe(self, args):
        print(json.dumps(self.cluster(args.operands[0], args)))

    def dataproc_clusters_delete(self, args):
        self.cluster(args.operands[0], args)
        if self.fault == "cannot delete":
            raise Refusal("PERMISSION_DENIED: Not authorized to requested resource.")
        (self.home / "clusters" / args.operands[0]).unlink()

    def dataproc_jobs_list(self, args):
        jobs = [job for job in (self.home / "jobs").iterdir() if job.read_text() == args.cluster]
        print(json.dumps([{"reference": {"jobId": job.name}} for job in jobs]))

    def dataproc_jobs_kill(self, args):
        (self.home / "jobs" / args.operands[0]).unlink()

    def dataproc_jobs_submit_hadoop(self, args):
        properties = self.cluster(args.cluster, args)["config"]["softwareConfig"]["properties"]
        main = getattr(args, "class")
        if bool(args.jar) == bool(main) or args.operands:
            raise Refusal("Exactly one of (--class | --jar) must be specified.")
        job = self.home / "jobs" / uuid.uuid4().hex
        job.write_text(args.cluster)  # it stays active if this client is ended
        print(f"Job [{job.name}] submitted.\nWaiting for job output...", file=sys.stderr)
        if args.jar and self.fault == "slow job":
            (self.home / "waiting").touch()
            wait_forever()
        if args.jar and self.fault == "job fails":
            print("Error: java.lang.OutOfMemoryError: Java heap space", file=sys.stderr)
            code = 1
        elif "hadoop" in self.setup:
            code = self.run_on_hadoop(main, args, properties)
        else:
            code = 0 if main else self.run_as_pipe(list(map(self.local, args.job)))
        job.unlink()
        if code:
            raise Refusal(f"Job [{job.name}] failed with error:\nJob failed with message [].")
        print(f"Job [{job.name}] finished successfully.", file=sys.stderr)

    def run_as_pipe(self, words):
        flags = list(zip(words[::2], words[1::2], strict=True))
        last = dict(flags)
        named = [value for flag, value in flags if flag == "-input"]
        patterns = [f"{value}/*" if Path(value).is_dir() else value for value in named]
        inputs = [path for pattern in patterns for path in self.sources(pattern)]
        data = b"".join(path.read_bytes() for path in inputs)
        with tempfile.TemporaryDirectory() as folder:
            for shipped in last["-files"].split(","):
                shutil.copy(shipped, folder)
            mapper, reducer = shlex.split(last["-mapper"]), shlex.split(last["-reducer"])
            rows = subprocess.check_output(mapper, input=data, cwd=folder).splitlines(True)
            answer = subprocess.check_output(reducer, input=b"".join(sorted(rows)), cwd=folder)
        Path(last["-output"]).mkdir(parents=True)
        Path(last["-output"], "part-00000").write_bytes(answer)
        Path(last["-output"], "_SUCCESS").touch()
        return 0

    def run_on_hadoop(self, main, args, properties):
        hadoop = self.setup["hadoop"]
        words = [word.replace("gs://", f"file://{self.home}/gs/") for word in args.job]
        start = [main] if main else ["jar", self.setup["jars"][ON_THE_MASTER[args.jar]]]
        done = subprocess.run(
            [hadoop, *start, *words], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
        )
        print(done.stdout, file=sys.stderr)  # where gcloud shows both of the driver's streams
        for checksum in list((self.home / "gs").rglob(".*.crc")):
            checksum.unlink()
        for job_id in re.findall(r"Running job: (\w+)", done.stdout):
            self.keep_history(job_id, properties["mapred:mapreduce.jobhistory.done-dir"])
        return done.returncode

    def keep_history(self, job_id, done_dir):
        """Put the job's history where the cluster's properties send it."""
        folder = Path(self.local(done_dir), "2025/01/01/000000")
        folder.mkdir(parents=True, exist_ok=True)
        places = [f"{place}/{job_id}-*.jhist" for place in self.setup["history"]]
        for _ in range(3):
            if not any(folder.glob(f"{job_id}-*.jhist")):
                command = [self.setup["hadoop"], "fs", "-get", "-f", *places, folder.as_uri()]
                subprocess.run(command, capture_output=True)


def main(home, *words):
    with open(Path(home, "calls"), "a") as calls:
        calls.write(json.dumps(words) + "\n")
    name = next((name for name in COMMANDS if f"{' '.join(words)} ".startswith(f"{name} ")), None)
    if not name:
        sys.exit(f"ERROR: (gcloud) Invalid choice: {words}")
    count, flags = COMMANDS[name]
    parser = argparse.ArgumentParser(prog=f"gcloud {name}", allow_abbrev=False)
    parser.add_argument("operands", nargs=count)
    parser.add_argument("--quiet", action="store_true")
    parser.add_argument("--format", choices=["json", "none"])
    for flag in ["project", *flags.split()]:
        parser.add_argument(f"--{flag}", required=flag == "region")
    end = words.index("--") if "--" in words else len(words)
    args = parser.parse_args(words[len(name.split()) : end])
    args.job = words[end + 1 :]
    try:
        getattr(StandIn(Path(home)), name.replace(" ", "_"))(args)
    except Refusal as refusal:
        sys.exit(f"ERROR: (gcloud.{name.replace(' ', '.')}) {refusal}")


if __name__ == "__main__":
    main(*sys.argv[1:])
