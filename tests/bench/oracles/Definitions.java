// For each path on standard input, the types and functions that Kotlin's compiler or scalameta finds, as JSON.
// CLASSPATH must hold kotlin-compiler-embeddable 2.0 and scalameta's parsers_2.13 4.9, with their dependencies.
import java.io.*;
import java.nio.file.*;
import java.util.*;
import org.jetbrains.kotlin.cli.jvm.compiler.*;
import org.jetbrains.kotlin.com.intellij.openapi.util.Disposer;
import org.jetbrains.kotlin.com.intellij.psi.*;
import org.jetbrains.kotlin.com.intellij.psi.util.PsiTreeUtil;
import org.jetbrains.kotlin.config.CompilerConfiguration;
import org.jetbrains.kotlin.psi.*;
import scala.meta.*;

public class Definitions {
  static final KtPsiFactory KOTLIN = new KtPsiFactory(KotlinCoreEnvironment.createForProduction(
      Disposer.newDisposable(), new CompilerConfiguration(), EnvironmentConfigFiles.JVM_CONFIG_FILES).getProject(), false);

  static String row(String name, String text, int from, int to) {
    long first = text.substring(0, from).chars().filter(c -> c == '\n').count() + 1;
    long last = first + text.substring(from, to).stripTrailing().chars().filter(c -> c == '\n').count();
    return '"' + name.replace("\\", "\\\\").replace("\"", "\\\"") + " " + first + "-" + last + '"';
  }

  static boolean isTrivia(PsiElement element) {
    return element instanceof PsiComment || element instanceof PsiWhiteSpace;
  }

  static void kotlin(String text, List<String> rows) {
    for (var node : PsiTreeUtil.findChildrenOfType(KOTLIN.createFile("a.kt", text), KtNamedDeclaration.class)) {
      boolean isType = node instanceof KtClassOrObject && !(node instanceof KtEnumEntry) || node instanceof KtTypeAlias;
      if (!(isType || node instanceof KtNamedFunction) || node.getName() == null) continue;
      PsiElement first = node.getFirstChild(), last = node.getLastChild();
      while (isTrivia(first)) first = first.getNextSibling();
      while (isTrivia(last)) last = last.getPrevSibling();
      rows.add(row(node.getName(), text, first.getTextRange().getStartOffset(), last.getTextRange().getEndOffset()));
    }
  }

  static void scala(Tree node, String text, List<String> rows) {
    if (node.productPrefix().matches("De(fn|cl)\\.(Class|Trait|Object|Enum|Def|Macro|Type)|Pkg\\.Object")) {
      rows.add(row(((Member) node).name().value(), text, node.pos().start(), node.pos().end()));
    }
    for (var children = node.children().iterator(); children.hasNext(); ) scala(children.next(), text, rows);
  }

  public static void main(String[] arguments) throws IOException {
    var out = new PrintStream(System.out, true, "UTF-8");
    for (String path : new BufferedReader(new InputStreamReader(System.in)).lines().toList()) {
      String text = Files.readString(Path.of(path));
      List<String> rows = new ArrayList<>();
      if (path.endsWith(".kt")) kotlin(text, rows);
      else {
        var dialects = scala.meta.dialects.package$.MODULE$;
        var parser = scala.meta.parsers.Parse$.MODULE$.parseSource();
        var input = new scala.meta.inputs.Input.String(text);
        var tree = parser.apply(input, dialects.Scala213()).toOption();
        if (tree.isEmpty()) tree = parser.apply(input, dialects.Scala3()).toOption();
        if (tree.isEmpty()) continue;
        scala(tree.get(), text, rows);
      }
      out.println("{\"path\": \"" + path + "\", \"definitions\": " + rows + "}");
    }
    System.exit(0);
  }
}
