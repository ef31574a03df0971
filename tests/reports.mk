# SPDX-License-Identifier: GPL-2.0-or-later
TEST_PACKAGES += libxml2-utils cmark-gfm python3-jsonschema util-linux time

# The real lava-test-case. Installing lava-dispatcher would bring a whole lab's services with it, so
# the package is only unpacked; like LAVA's own deployment, this adds the interpreter line.
LAVA_SHELL := $(BUILD)/lava/bin

$(LAVA_SHELL)/lava-test-case:
	rm -rf $(BUILD)/lava
	mkdir -p $(LAVA_SHELL)
	cd $(BUILD)/lava && apt-get -q download lava-dispatcher && dpkg -x lava-dispatcher_*.deb package
	for script in lava-common-functions lava-test-case; do \
		{ echo '#!/bin/sh' && cat $(BUILD)/lava/package/usr/lib/python3/dist-packages/lava_dispatcher/lava_test_shell/$$script; } \
			>$(LAVA_SHELL)/$$script && chmod +x $(LAVA_SHELL)/$$script || exit; \
	done

test-build check-integration: $(LAVA_SHELL)/lava-test-case
