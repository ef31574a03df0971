# SPDX-License-Identifier: GPL-2.0-or-later
SOURCES += $(wildcard bench/machine/*.c)
PACKAGES += liblttng-ust-dev

# Only UST's version header is wanted: the runner never links the tracer.
$(BUILD)/obj/bench/machine/machine.o: override CPPFLAGS += $(call pkg_cflags,lttng-ust)
