"""`--cluster existing` on real YARN that is set up as other people's clusters are.

Its containers are small, it sets its own heaps, it gathers no logs, and we are not its superuser.
"""

import re

import expected
import pytest
from clusters import as_existing, fs, read_record
from grambench.hadoop.clusters.existing import ExistingCluster
from grambench.hadoop.clusters.managed import daemons
from grambench.hadoop.runtime import maven
from grambench.hadoop.runtime.jars import get_runtime
from grambench.system.workspace import open_workspace

pytestmark = pytest.mark.slow
OLDEST = "3.0.0"
OLD_POM = f"""<project>
<modelVersion>4.0.0</modelVersion><packaging>pom</packaging>
<groupId>grambench</groupId><artifactId>old-client</artifactId><version>1</version>
<dependencies>
  <dependency><groupId>org.apache.hadoop</groupId><artifactId>hadoop-client</artifactId>
    <version>{OLDEST}</version></dependency>
  <dependency><groupId>org.apache.hadoop</groupId><artifactId>hadoop-streaming</artifactId>
    <version>{OLDEST}</version></dependency>
  <dependency><groupId>org.slf4j</groupId><artifactId>slf4j-log4j12</artifactId>
    <version>1.7.25</version></dependency>
</dependencies>
<build><plugins><plugin>
  <artifactId>maven-dependency-plugin</artifactId><version>3.8.1</version>
  <executions><execution><phase>validate</phase><goals><goal>copy-dependencies</goal></goals>
    <configuration><outputDirectory>jars</outputDirectory></configuration>
  </execution></executions>
</plugin></plugins></build>
</project>"""
STAGING = "/tmp/hadoop-yarn/staging"
HISTORY = f"{STAGING}/history/done_intermediate"
THEIRS = {
    "yarn-site.xml": {
        "yarn.scheduler.maximum-allocation-mb": 1024,
        "yarn.log-aggregation-enable": False,
    },
    "mapred-site.xml": {
        "mapreduce.map.java.opts": "-Xmx3g -Dtheir=option",
        "mapreduce.reduce.java.opts": "-Xmx3g -Dtheir=option",
        "yarn.app.mapreduce.am.command-opts": "-Xmx3g",
        # The site's Java needs this, and only later clients add it by themselves.
        "yarn.app.mapreduce.am.admin-command-opts": "--add-opens=java.base/java.lang=ALL-UNNAMED",
        "mapreduce.jobhistory.move.interval-ms": 3_600_000,
    },
}
# Stands in for the tasks' Python, and notes how the JVM of each task was started.
NOTING = """tr '\\0' ' ' < /proc/$PPID/cmdline >> "$cd_to/jvms"; echo >> "$cd_to/jvms"
exec "$python" "$@"
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory, managed):
    """The superuser's `hadoop` command. Ada may add to her history folder, but not read it."""
    ours = daemons.site_files

    def theirs(*arguments):
        return {name: keys | THEIRS.get(name, {}) for name, keys in ours(*arguments).items()}

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(daemons.HOME_VARIABLE, str(tmp_path_factory.mktemp("site")))
        patch.setattr(daemons, "site_files", theirs)
        try:
            daemons.up()
            hadoop = daemons.cluster_home() / "bin" / "hadoop"
            fs(hadoop, "-mkdir", "-p", "/user", f"{HISTORY}/ada")
            above = ["/tmp", "/tmp/hadoop-yarn", STAGING, f"{STAGING}/history"]
            fs(hadoop, "-chmod", "1777", "/user", *above)
            fs(hadoop, "-chmod", "733", f"{HISTORY}/ada")
            yield hadoop
        finally:
            daemons.down()


def as_user(name, site, tmp_path, script=None):
    return as_existing(site, tmp_path, script) | {"HADOOP_USER_NAME": name}


def use_oldest_client(home, monkeypatch):
    """Have the user's `hadoop` command run on the jars of the first Hadoop 3."""
    runtime = get_runtime()
    (home / "pom.xml").write_text(OLD_POM)
    monkeypatch.setattr(maven, "POM", home / "pom.xml")
    maven.fetch_jars(old := home.with_name("old"), runtime.java)
    script = (home / "bin" / "hadoop").read_text().replace(runtime.classpath, f"{old}/jars/*")
    (home / "bin" / "hadoop").write_text(re.sub(r"-XX:SharedArchiveFile=\S+", "", script))


def insist_on_own_rpc(conf):
    """An old client writes its RPC engine into each job, and newer nodes cannot load that."""
    protocols = (
        "hdfs.protocolPB.ClientNamenodeProtocolPB",
        "hdfs.protocolPB.ClientDatanodeProtocolPB",
        "yarn.api.ApplicationClientProtocolPB",
    )
    keys = "".join(
        f"<property><name>rpc.engine.org.apache.hadoop.{name}</name><final>true</final>"
        "<value>org.apache.hadoop.ipc.ProtobufRpcEngine2</value></property>"
        for name in protocols
    )
    core = conf / "core-site.xml"
    core.write_text(core.read_text().replace("</configuration>", f"{keys}</configuration>"))


def test_the_oldest_client_counts_inside_the_sites_limits(grambench, tmp_path, site, monkeypatch):
    env = as_user("ada", site, tmp_path, NOTING)
    use_oldest_client(env["HADOOP_HOME"], monkeypatch)
    insist_on_own_rpc(site.parent.parent / "conf")
    expected.write_files(tmp_path / "in")
    flags = ["--cluster", "existing", "-r", 2, "--record", "r.json"]
    done = grambench("ngrams", "-n", 2, "-i", "in", *flags, env=env)

    assert done.stdout == expected.ngrams(list(expected.FILES.values()), 2)
    jvms = (tmp_path / "jvms").read_text().splitlines()
    assert len(jvms) >= 3 and all("-Dtheir=option -Xmx614m" in jvm for jvm in jvms)
    record = read_record(tmp_path / "r.json")
    (job,) = record["jobs"]
    assert (record["versions"]["hadoop"], job["reducers"], job["tasks"]) == (OLDEST, 2, None)
    assert job["counters"]["Map-Reduce Framework"]["Map input records"] > 0
    assert "counters but no tasks" in done.stderr and "Could not" not in done.stderr
    assert fs(site, "-ls", "/user/ada") == ""


@pytest.mark.parametrize("user", ["ada", "bob"])  # only Bob may read his history
def test_a_failed_tasks_words_are_fetched_from_its_node(grambench, tmp_path, site, user):
    env = as_user(user, site, tmp_path, """exec "$python" -c '{}["its own words"]'""")
    (tmp_path / "text").write_text("a line")
    flags = ["--cluster", "existing", "-D", "mapreduce.map.maxattempts=1"]
    # In uber mode the master may die before it saves the cause, which docs/clusters.md tells.
    flags += ["-D", "mapreduce.job.ubertask.enable=false"]
    said = grambench("ngrams", "-i", "text", *flags, env=env, code=1).stderr
    assert "failed: KeyError: 'its own words'.\n  File " in said


def test_a_history_is_found_among_the_shut_folders_of_others(tmp_path, site, monkeypatch):
    name = "job_1_0007-1-zoe.jhist"
    fs(site, "-mkdir", f"{HISTORY}/alan", f"{HISTORY}/zoe")
    fs(site, "-touchz", f"{HISTORY}/zoe/{name}")
    fs(site, "-chown", "-R", "zoe", f"{HISTORY}/zoe")
    fs(site, "-chmod", "770", f"{HISTORY}/alan", f"{HISTORY}/zoe")
    for variable, value in as_user("zoe", site, tmp_path).items():
        monkeypatch.setenv(variable, str(value))
    with open_workspace() as workspace:
        cluster = ExistingCluster(workspace)
        cluster.start()
        assert cluster.history("job_1_0007", tmp_path) == tmp_path / name
