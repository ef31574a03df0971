# SPDX-License-Identifier: GPL-2.0-or-later
TEST_PACKAGES += gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-system-arm \
	gcc-arm-linux-gnueabihf libc6-dev-armhf-cross

ARM64 := $(BUILD)/arm64
ARMHF := $(BUILD)/armhf
CROSS_PACKAGES = $(sort $(filter lib%-dev,$(PACKAGES)))
ARM64_PACKAGES = $(CROSS_PACKAGES) libcmocka-dev lttng-tools babeltrace2 bash coreutils dash grep jq \
	util-linux

# $(call sysroot,FOLDER,ARCHITECTURE,PACKAGES): unpacked again only when the packages change.
sysroot = [ "$$(cat $(1)/packages 2>/dev/null)" = "$(strip $(3))" ] || \
	{ tests/guest/sysroot.sh $(1) $(2) $(3) && echo $(3) >$(1)/packages; }

# $(call cross,FOLDER,TRIPLET,CFLAGS): make, against FOLDER/sysroot.
cross = PKG_CONFIG_SYSROOT_DIR=$(abspath $(1))/sysroot \
	PKG_CONFIG_LIBDIR=$(abspath $(1))/sysroot/usr/lib/$(2)/pkgconfig:$(abspath $(1))/sysroot/usr/share/pkgconfig \
	$(MAKE) BUILD=$(1)/build CC=$(2)-gcc PKG_CONFIG=pkg-config WERROR=-Werror \
	CFLAGS='$(3) --sysroot=$(abspath $(1))/sysroot' \
	LDFLAGS='$(foreach folder,lib usr/lib,-Wl,-rpath-link=$(abspath $(1))/sysroot/$(folder)/$(2))'

$(ARM64)/release: tests/guest/kernel.sh
	$< $(ARM64) arm64

ARM64_UNIT_TESTS = $(UNIT_TESTS:$(BUILD)/%=$(ARM64)/build/%)

.PHONY: check-arm64 check-32bit
check-arm64: check-32bit $(ARM64)/release
	@$(call sysroot,$(ARM64),arm64,$(ARM64_PACKAGES))
	+$(call cross,$(ARM64),aarch64-linux-gnu,-O2) all $(ARM64_UNIT_TESTS)
	BUILD=$(BUILD) tests/guest/boot.sh $(ARM64) arm64 $(ARM64)/sysroot \
		"tests/guest/arm64.sh $(ARM64)/build $(ARM64_UNIT_TESTS)"

check-32bit:
	@$(call sysroot,$(ARMHF),armhf,$(CROSS_PACKAGES))
	+$(call cross,$(ARMHF),arm-linux-gnueabihf,-O0) all
