# SPDX-License-Identifier: GPL-2.0-or-later
# lava-schema.py needs python3-jinja2, and groovy the default JRE; neither package says so.
TEST_PACKAGES += dpkg-dev jenkins-job-builder lava-common python3-jinja2 groovy \
	default-jre-headless groff-base libxml2-utils

# These build what is committed, twice: from a clone and from its tarball.
.PHONY: check-packaging
check-packaging: $(BUILD)/lava/bin/lava-test-case
	LAVA_SHELL=$(abspath $(<D)) bats --timing --print-output-on-failure tests/packaging
