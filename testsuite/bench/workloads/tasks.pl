# Everyday Perl: logs, tables, objects, arithmetic and the core modules.
# Usage: perl tasks.pl usual|other ROUNDS SEED
# SPDX-License-Identifier: GPL-3.0-or-later

use strict;
use warnings;

my ($kind, $rounds, $state) = @ARGV;

sub random {
  my ($limit) = @_;
  $state = $state * 48271 % 2147483647;
  return $state % $limit;
}

sub random_word {
  return join '', map { chr(97 + random(9)) } 0 .. 1 + random(3);
}

sub random_text {
  my ($words) = @_;
  return join ' ', map { random_word() } 1 .. $words;
}

sub summarize_log {
  my $log = '';
  $log .= sprintf qq{10.0.%d.%d [%02d:%02d] "%s /%s/%s.html" %d %d\n},
    random(4), random(50), random(24), random(60), random(5) ? 'GET' : 'POST',
    random_word(), random_word(), random(9) ? 200 : 404, random(9000)
    for 1 .. 1500;
  my (%bytes, %pages);
  open my $lines, '<', \$log or die;
  while (my $line = <$lines>) {
    chomp $line;
    my ($host, $path, $status, $size)
      = $line =~ /^(\S+) \[[\d:]+\] "(?:GET|POST) ([^"]*)" (\d+) (\d+)$/ or die;
    next if $status != 200;
    $path =~ s/\.\w+$//;
    $bytes{$host} += $size;
    push @{ $pages{ (split m{/}, $path)[1] } }, $host;
  }
  my @hosts = sort { $bytes{$b} <=> $bytes{$a} or $a cmp $b } keys %bytes;
  return $bytes{ $hosts[0] } + keys %pages;
}

sub index_words {
  my $text = random_text(3000);
  my %places;
  push @{ $places{ ucfirst $1 } }, pos $text while $text =~ /\b([a-z]{3,})/g;
  my @common = grep { @{ $places{$_} } > 1 } sort keys %places;
  $text =~ tr/a-c/A-C/;
  $text =~ s/(\w)\1/<$1>/g;
  return @common + length($text) + index $text, substr $text, -4;
}

package Tree {
  sub new {
    my ($class, %fields) = @_;
    return bless { count => 1, %fields }, $class;
  }

  sub key { return $_[0]{key} }

  sub insert {
    my ($self, $key) = @_;
    return $self->{count}++ if $key == $self->key;
    my $side = $key < $self->key ? 'left' : 'right';
    return $self->{$side}->insert($key) if exists $self->{$side};
    $self->{$side} = ref($self)->new(key => $key);
  }

  sub visit {
    my ($self, $action) = @_;
    $_->visit($action) for grep { defined } @$self{qw(left right)};
    $action->($self);
  }
}

sub grow_tree {
  my $tree = Tree->new(key => 500);
  $tree->insert(random(1000)) for 1 .. 1200;
  my $total = 0;
  $tree->visit(sub { $total += $_[0]->key * $_[0]{count} });
  return $total;
}

sub heat_flow {
  my @grid = map { [ map { random(100) } 0 .. 39 ] } 0 .. 39;
  for (1 .. 10) {
    for my $row (1 .. 38) {
      for (my $column = 1; $column < 39; $column++) {
        $grid[$row][$column]
          = ($grid[$row - 1][$column] + $grid[$row + 1][$column]
             + $grid[$row][$column - 1] + $grid[$row][$column + 1]) / 4;
      }
    }
  }
  return int $grid[20][20];
}

sub format_manual {
  require Pod::Man;
  my $pod = join '', map {
    sprintf "=head1 %s\n\n%s B<%s> C<%s>.\n\n  %s\n\n",
      uc random_word(), map { random_text($_) } 40, 2, 1, 8
  } 1 .. 25;
  my $parser = Pod::Man->new(name => 'TASKS', date => 'today', release => 1);
  $parser->output_string(\my $page);
  $parser->parse_string_document($pod);
  return length $page;
}

sub compile_subroutines {
  my $source = join '', map {
    sprintf 'sub { my ($n, %%h) = @_; for my $w (qw(%s)) { $h{$w} .= "$n:%d" '
      . 'if $w =~ /^%s+/ or $n > %d } return scalar keys %%h },',
      random_text(3), $_, random_word(), random(9)
  } 1 .. 150;
  my $total = 0;
  $total += $_->(5) for eval $source;
  return $total;
}

sub exchange_json {
  require JSON::PP;
  my $json = JSON::PP->new->canonical->pretty->utf8;
  my @orders = map {
    { id => $_, note => random_text(5) . chr(200 + random(900)),
      prices => [ map { random(9999) / 100 } 1 .. 4 ] }
  } 1 .. 80;
  return length $json->encode($json->decode($json->encode(\@orders)));
}

sub big_numbers {
  require Math::BigFloat;
  my $root = Math::BigFloat->new(2 + random(999))->bsqrt(300);
  return length $root->bpow(7)->bdiv(7, 400);
}

sub wrap_and_pack {
  require Text::Wrap;
  my @lines = split /\n/, Text::Wrap::wrap('', '  ', random_text(2500));
  return unpack '%32C*', pack '(n/a*)*', reverse @lines;
}

sub deparse {
  require B::Deparse;
  return length B::Deparse->new->coderef2text(\&summarize_log);
}

my %tasks = (
  usual => [ \&summarize_log, \&index_words, \&grow_tree, \&heat_flow,
             \&format_manual, \&compile_subroutines ],
  other => [ \&exchange_json, \&big_numbers, \&wrap_and_pack, \&deparse ],
);

my $checksum = 0;
for (1 .. $rounds) {
  $checksum = ($checksum * 31 + $_->()) % 1000000007 for @{ $tasks{$kind} };
}
print "$checksum\n";
