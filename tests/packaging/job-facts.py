# SPDX-License-Identifier: GPL-2.0-or-later
"""Prints the steps of a job's config.xml, in the words of pipeline-facts.groovy."""
import sys
from xml.etree import ElementTree

job = ElementTree.parse(sys.argv[1])


def show(*words):
    print(";".join(words))


copy = job.find(".//hudson.plugins.copyartifact.CopyArtifact")
show("copy", copy.findtext("filter"), copy.findtext("target"))
show("shell", job.findtext(".//hudson.tasks.Shell/command"))
show("archive", job.findtext(".//artifacts"))
show("junit", job.findtext(".//testResults"))
for plot in job.iter("hudson.plugins.plot.Plot"):
    about = [plot.findtext(name) for name in ("group", "csvFileName", "title", "yaxis")]
    for series in plot.find("series"):
        kind = series.findtext("fileType")
        picks = series.findtext("exclusionValues" if kind == "csv" else "label")
        show(kind, series.findtext("file"), picks, *about)
