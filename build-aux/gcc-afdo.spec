# Build from the output of "make dist": rpmbuild -tb gcc-afdo-VERSION.tar.gz
# SPDX-License-Identifier: GPL-3.0-or-later

Name:           gcc-afdo
Version:        0.2.0
Release:        1%{?dist}
Summary:        Turn recordings of programs into profiles for GCC
License:        GPL-3.0-or-later
Source0:        %{name}-%{version}.tar.gz
ExclusiveArch:  x86_64 aarch64

BuildRequires:  binutils-devel
BuildRequires:  capstone-devel
BuildRequires:  dejagnu
BuildRequires:  elfutils-devel
BuildRequires:  elfutils-libelf-devel
BuildRequires:  gcc-c++ >= 12
BuildRequires:  gcc-plugin-devel
BuildRequires:  help2man
BuildRequires:  jansson-devel
BuildRequires:  libzstd-devel
BuildRequires:  make
BuildRequires:  protobuf-c-compiler
BuildRequires:  protobuf-c-devel
BuildRequires:  stb-devel
BuildRequires:  zlib-devel
BuildRequires:  zydis-devel
Recommends:     gcc-plugin-afdo = %{version}-%{release}
Recommends:     perf
Suggests:       qemu-user

%global gcc_version %(gcc -dumpfullversion)
%global gcc_build %(rpm -q --quiet gcc && rpm -q --qf '%%{VERSION}-%%{RELEASE}' gcc || echo %{gcc_version})
%global gcc_plugins %(gcc -print-file-name=plugin)
# The parts find each other under lib, on every architecture.
%global afdo_lib %{_prefix}/lib/afdo
%global afdo_plugin %{afdo_lib}/gcc-%{gcc_version}-%(gcc -dumpmachine)
%global settings PREFIX=%{_prefix} OLD_NAMES_DIR=%{afdo_lib}/bin

%description
The afdo program records a running program, converts the samples into a profile
for feedback-directed optimization, and shows, compares and merges such
profiles. It needs no branch-record hardware.

%package -n gcc-plugin-afdo
Summary:        GCC plugin that optimizes with sampled profiles
# A plugin loads only into the very build of GCC that it was made for.
Requires:       gcc = %{gcc_build}
Recommends:     %{name} = %{version}-%{release}

%description -n gcc-plugin-afdo
With -fplugin=afdo, GCC reads the profile named by -fauto-profile through this
plugin, which infers a consistent count for each block and edge.

%prep
%setup -q

%build
%set_build_flags
%make_build %{settings} all man

%install
%set_build_flags
%make_install %{settings}
# The older tools' pages belong to the packages of those tools.
rm %{buildroot}%{_mandir}/man1/*_*.1
mkdir -p %{buildroot}%{gcc_plugins}
ln -sr %{buildroot}%{afdo_plugin}/afdo.so %{buildroot}%{gcc_plugins}

# The other suites run perf, which build machines do not allow.
%check
%set_build_flags
%make_build check TESTS=common/

%files
%license COPYING3
%{_bindir}/afdo*
%{afdo_lib}
%exclude %{afdo_plugin}
%{_datadir}/afdo
%{_datadir}/bash-completion/completions/afdo
%doc %{_datadir}/doc/gcc-afdo
%{_mandir}/man1/afdo*

%files -n gcc-plugin-afdo
%license COPYING3
%dir %{afdo_lib}
%{afdo_plugin}
%{gcc_plugins}/afdo.so
