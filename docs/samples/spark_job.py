"""Runs xlat on each partition of a text, in Spark.

spark-submit --files xlat,TABLE spark_job.py INPUT OUTPUT_FOLDER XLAT_ARGUMENT...
"""

import os
import shlex
import sys
from collections.abc import Iterable

from pyspark import SparkContext, SparkFiles


def enter_shipped_folder(lines: Iterable[str]) -> Iterable[str]:
    """Lets the command find xlat and its table, wherever the executor keeps them."""
    os.chdir(SparkFiles.getRootDirectory())
    return lines


def main() -> None:
    source, target, *arguments = sys.argv[1:]
    command = shlex.join(["./xlat", *arguments])
    with SparkContext(appName="xlat") as spark:
        lines = spark.textFile(source).mapPartitions(enter_shipped_folder)
        # Without checkCode, a failed xlat would leave a short part, and no error.
        lines.pipe(command, checkCode=True).saveAsTextFile(target)


if __name__ == "__main__":
    main()
