# SPDX-License-Identifier: GPL-2.0-or-later
SOURCES += $(wildcard bench/machine/*.c)
PACKAGES += liblttng-ust-dev
