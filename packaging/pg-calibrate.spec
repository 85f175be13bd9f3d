Name:           pg-calibrate
Version:        0.1.0
Release:        1%{?dist}
Summary:        Measure a volume and print PostgreSQL settings for it
License:        PostgreSQL
Source0:        %{name}-%{version}.tar.xz

BuildRequires:  gcc meson libaio-devel
BuildRequires:  pkgconfig(blkid) pkgconfig(cmocka) pkgconfig(jansson) pkgconfig(libudev)
BuildRequires:  pkgconfig(liburing) pkgconfig(mount) pkgconfig(smartcols)

%description
pg-calibrate detects the storage stack under a directory, measures it for a
few seconds, and prints a postgresql.conf fragment together with the block
sizes to compile PostgreSQL with. It warns of layouts that cannot be changed
once data is loaded, and can run initdb with the settings in force.

%prep
%setup -q

# Plain commands, since not every rpm has meson's macros.
%build
CFLAGS="%{optflags}" meson setup build --prefix=%{_prefix} --buildtype=plain
meson compile -C build

%install
meson install -C build --destdir=%{buildroot}

%check
meson test -C build

%files
%license LICENSE
%doc README.md CHANGELOG.md docs/*.md
%{_bindir}/pg-calibrate
%{_mandir}/man1/pg-calibrate.1*
%{_datadir}/bash-completion/completions/pg-calibrate
%{_datadir}/pg-calibrate/
