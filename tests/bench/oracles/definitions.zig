//! For each path that is given, the functions and named containers that Zig 0.17's own parser finds, as JSON.
const std = @import("std");

fn nameOf(tree: std.zig.Ast, node: std.zig.Ast.Node.Index) ?u32 {
    var one: [1]std.zig.Ast.Node.Index = undefined;
    var two: [2]std.zig.Ast.Node.Index = undefined;
    if (tree.fullFnProto(&one, node)) |function| {
        const isWhole = tree.nodeTag(node) == .fn_decl or tree.tokenTag(tree.lastToken(node) + 1) == .semicolon;
        return if (isWhole) function.name_token else null;
    }
    const variable = tree.fullVarDecl(node) orelse return null;
    const value = variable.ast.init_node.unwrap() orelse return null;
    const isType = tree.fullContainerDecl(&two, value) != null or tree.nodeTag(value) == .error_set_decl;
    return if (isType) variable.ast.mut_token + 1 else null;
}

pub fn main(init: std.process.Init) !void {
    const arena = init.arena.allocator();
    var buffer: [4096]u8 = undefined;
    var stdout = std.Io.File.stdout().writer(init.io, &buffer);
    for ((try init.minimal.args.toSlice(arena))[1..]) |path| {
        const text = try std.Io.Dir.cwd().readFileAllocOptions(init.io, path, arena, .unlimited, .of(u8), 0);
        const tree = try std.zig.Ast.parse(arena, text, .{});
        if (tree.errors.len > 0) continue;
        var rows: std.ArrayList([]const u8) = .empty;
        for (0..tree.nodes.len) |index| {
            const node: std.zig.Ast.Node.Index = @enumFromInt(index);
            const name = tree.tokenSlice(nameOf(tree, node) orelse continue);
            const first = std.mem.countScalar(u8, text[0..tree.tokenStart(tree.firstToken(node))], '\n') + 1;
            const last = std.mem.countScalar(u8, text[0..tree.tokenStart(tree.lastToken(node))], '\n') + 1;
            try rows.append(arena, try std.fmt.allocPrint(arena, "{s} {d}-{d}", .{ name, first, last }));
        }
        try stdout.interface.print("{f}\n", .{std.json.fmt(.{ .path = path, .definitions = rows.items }, .{})});
    }
    try stdout.interface.flush();
}
