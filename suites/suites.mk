# SPDX-License-Identifier: GPL-2.0-or-later
READY_SUITES := $(patsubst %,$(SHARE)/%,$(wildcard suites/*.yaml))
HELPERS += $(READY_SUITES)

$(SHARE)/suites/%.yaml: suites/%.yaml
	install -D -m 644 $< $@

$(BUILD)/tests/test-suite-load: | $(READY_SUITES)
