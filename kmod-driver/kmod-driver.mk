# SPDX-License-Identifier: GPL-2.0-or-later
SOURCES += $(wildcard kmod-driver/*.c)
LIBRARIES += libkmod
PACKAGES += libkmod-dev

KDIR ?= /lib/modules/$(shell uname -r)/build
KMOD_RELEASE = $(or $(shell cut -d '"' -f 2 $(KDIR)/include/generated/utsrelease.h 2>/dev/null),none)
KMOD_BUILD = $(BUILD)/kmod/$(KMOD_RELEASE)
# For Kbuild, such as ARCH=arm64 CROSS_COMPILE=aarch64-linux-gnu-.
KMOD_FLAGS ?=

# Kbuild writes beside the sources, so it gets a copy. It must not inherit our CC and CFLAGS.
.PHONY: kmod
kmod: MAKEOVERRIDES :=
kmod:
	@mkdir -p $(KMOD_BUILD)
	cp -p kmod-driver/module/* $(KMOD_BUILD)
	+$(KMOD_BUILD)/build.sh $(KDIR) $(KMOD_FLAGS)
	install -D -m 644 $(KMOD_BUILD)/lttng-bench.ko $(LIBEXEC)/kmod/$(KMOD_RELEASE)/lttng-bench.ko
