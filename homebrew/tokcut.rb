# build/release.ts fills in the values between @ signs, and writes the result beside a release's archives.
class Tokcut < Formula
  desc "Compresses tool output for coding agents"
  homepage "@HOMEPAGE@"
  version "@VERSION@"
  license "MIT"

  on_macos do
    on_arm do
      url "@DOWNLOADS@/tc-@VERSION@-darwin-arm64.tar.gz"
      sha256 "@SHA256 darwin-arm64@"
    end
    on_intel do
      url "@DOWNLOADS@/tc-@VERSION@-darwin-x64.tar.gz"
      sha256 "@SHA256 darwin-x64@"
    end
  end

  on_linux do
    on_arm do
      url "@DOWNLOADS@/tc-@VERSION@-linux-arm64.tar.gz"
      sha256 "@SHA256 linux-arm64@"
    end
    on_intel do
      url "@DOWNLOADS@/tc-@VERSION@-linux-x64.tar.gz"
      sha256 "@SHA256 linux-x64@"
    end
  end

  def install
    bin.install "tc" => "tokcut"
    bin.install_symlink "tokcut" => "tc"
    doc.install "NOTICES"
    generate_completions_from_executable(bin/"tokcut", "completions")
    # bash and fish look for a file with the command's name.
    bash_completion.install_symlink "tokcut" => "tc"
    fish_completion.install_symlink "tokcut.fish" => "tc.fish"
  end

  test do
    ENV["TC_HOME"] = (testpath/"state").to_s
    lines = (1..3000).map { |n| "copied block #{n} of 3000\n" }
    log = lines.insert(1700, "error: the disk is full\n").join

    digest = pipe_output("#{bin}/tc pipe", log, 0)
    assert_match "error: the disk is full", digest
    assert_equal log, shell_output("#{bin}/tokcut show #{digest[/ show (\h+)/, 1]} --raw")
    assert_match version.to_s, shell_output("#{bin}/tc --version")
  end
end
