# For each path on standard input, the modules, functions and macros that Elixir's own parser finds, as JSON.
defmodule Definitions do
  @modules ~w(defmodule defprotocol defimpl)a
  @functions ~w(def defp defmacro defmacrop defguard defguardp defdelegate)a

  defp name({:when, _, [head | _]}), do: name(head)
  defp name({name, _, _}) when is_atom(name), do: to_string(name)
  defp name({call, _, _}), do: Macro.to_string(call)
  defp name(_), do: ""

  # The last line that any token of the node is on.
  defp last_line({form, meta, parts}) do
    closers = for key <- [:end, :closing, :end_of_expression], meta[key], do: meta[key][:line]
    Enum.max([meta[:line] || 0, last_line(form), last_line(parts) | closers])
  end

  defp last_line({left, right}), do: last_line([left, right])
  defp last_line(list) when is_list(list), do: Enum.reduce(list, 0, &max(last_line(&1), &2))
  defp last_line(_), do: 0

  def rows(tree) do
    for {macro, meta, [head | _]} = node when macro in @modules or macro in @functions <- Macro.prewalker(tree) do
      "#{if macro in @modules, do: Macro.to_string(head), else: name(head)} #{meta[:line]}-#{last_line(node)}"
    end
  end
end

options = [token_metadata: true, warnings: false, literal_encoder: &{:ok, {:__block__, &2, [&1]}}]

for path <- String.split(IO.read(:stdio, :eof), "\n"),
    {:ok, tree} <- [Code.string_to_quoted(File.read!(path), options)] do
  IO.puts(~s({"path": #{inspect(path)}, "definitions": #{inspect(Definitions.rows(tree), limit: :infinity)}}))
end
