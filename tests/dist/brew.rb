# Runs a formula's download, install and test steps without Homebrew, following its Formula Cookbook.
# homebrew/check.sh runs the real one, which needs a clone of it.
# Only what homebrew/tokcut.rb uses is here. Usage: ruby brew.rb FORMULA PREFIX
require "digest"
require "fileutils"
require "open-uri"
require "open3"
require "pathname"
require "tmpdir"

class Pathname
  def install(names)
    each_target(names) { |source, target| FileUtils.mv(source, target) }
  end

  def install_symlink(names)
    each_target(names) { |source, target| File.symlink(source, target) }
  end

  private

  def each_target(names)
    mkpath
    (names.is_a?(Hash) ? names : { names => names }).each { |source, name| yield source, self/name }
  end
end

class Formula
  class << self
    %i[desc homepage version license url sha256].each do |field|
      define_method(field) { |value = nil| (@fields ||= {})[field] = value || @fields[field] }
    end

    { macos: /darwin/, linux: /linux/, arm: /arm64|aarch64/, intel: /x86_64/ }.each do |name, platform|
      define_method("on_#{name}") { |&block| block.call if RUBY_PLATFORM.match?(platform) }
    end

    def test(&block) = define_method(:test, &block)
  end

  def initialize(prefix) = @prefix = prefix
  def version = self.class.version
  def bin = @prefix/"bin"
  def doc = @prefix/"share/doc/tokcut"
  def bash_completion = @prefix/"etc/bash_completion.d"
  def zsh_completion = @prefix/"share/zsh/site-functions"
  def fish_completion = @prefix/"share/fish/vendor_completions.d"
  def testpath = Pathname.pwd

  def generate_completions_from_executable(program, *words)
    name = program.basename.to_s
    files = { bash: bash_completion/name, zsh: zsh_completion/"_#{name}", fish: fish_completion/"#{name}.fish" }
    files.each do |shell, file|
      file.dirname.mkpath
      file.write(shell_output([program, *words, shell].join(" ")))
    end
  end

  def pipe_output(command, input, expected)
    output, status = Open3.capture2(command, stdin_data: input)
    assert_equal expected, status.exitstatus
    output
  end

  def shell_output(command) = pipe_output(command, "", 0)
  def assert_equal(expected, actual) = expected == actual || raise("expected #{expected}, got #{actual}")
  def assert_match(text, actual) = actual.include?(text) || raise("#{text} is not in #{actual}")
end

load ARGV[0]
formula = Tokcut.new(Pathname.new(ARGV[1]))
archive = URI.parse(Tokcut.url).open(&:read)
abort "SHA-256 mismatch" unless Digest::SHA256.hexdigest(archive) == Tokcut.sha256

Dir.mktmpdir do |folder|
  Dir.chdir(folder) do
    formula.pipe_output("tar -xzf -", archive, 0)
    formula.install
  end
end
Dir.mktmpdir { |folder| Dir.chdir(folder) { formula.test } }
puts "installed and tested"
