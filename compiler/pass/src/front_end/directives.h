// Reads each OpenMP directive before the parser does. It writes out the clauses that OpenMP implies and
// LLVM 22 forgets, which decide how variables are captured, and refuses what the parser would drop.
#pragma once
#include "report.h"
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/Sema.h>
#include <llvm/ADT/StringSwitch.h>

class Directives {
  // A directive's name or a clause, with the identifiers that are whole items of its list.
  struct Word {
    StringRef name;
    SmallVector<IdentifierInfo *> items;
  };

  CompilerInstance &compiler;
  bool is_reading = false;
  SmallVector<Token> tokens;
  SmallVector<Word> words;

public:
  // The files that have had a directive, and whether there was one since this flag was cleared.
  llvm::DenseSet<FileID> files;
  bool has_read_one = false;

  explicit Directives(CompilerInstance &compiler) : compiler(compiler) {}

  // The preprocessor calls this with each token that it gives the parser.
  void operator()(const Token &first) {
    Preprocessor &preprocessor = compiler.getPreprocessor();
    if (is_reading || first.isNot(tok::annot_pragma_openmp)) return;
    files.insert(compiler.getSourceManager().getDecomposedExpansionLoc(first.getLocation()).first);
    has_read_one = true;
    // A parser that may backtrack has kept the tokens already, and would get them twice.
    if (preprocessor.isBacktrackEnabled()) return;
    is_reading = true;
    tokens.clear();
    do preprocessor.Lex(tokens.emplace_back());
    while (!tokens.back().isOneOf(tok::annot_pragma_openmp_end, tok::eof));
    is_reading = false;

    read_words();
    refuse_unparsed();
    map_results();
    share_with_taskloop();
    widen_subscripts();
    strengthen_compare();
    auto stream = std::make_unique<Token[]>(tokens.size());
    llvm::copy(tokens, stream.get());
    preprocessor.EnterTokenStream(std::move(stream), tokens.size(), /*DisableMacroExpansion=*/true, /*IsReinject=*/true);
  }

private:
  void read_words() {
    words.clear();
    int depth = 0;
    for (size_t at = 0; at + 1 < tokens.size(); at++) {
      const Token &token = tokens[at];
      depth += token.isOneOf(tok::l_paren, tok::l_square) - token.isOneOf(tok::r_paren, tok::r_square);
      if (token.isAnnotation() || token.isLiteral() || !token.getIdentifierInfo()) continue;
      if (depth == 0) words.push_back({token.getIdentifierInfo()->getName(), {}});
      else if (depth == 1 && !words.empty() && tokens[at - 1].isOneOf(tok::l_paren, tok::comma, tok::colon) &&
               tokens[at + 1].isOneOf(tok::r_paren, tok::comma, tok::colon, tok::l_square) &&
               is_item(words.back().name, at))
        words.back().items.push_back(token.getIdentifierInfo());
    }
  }

  // `lastprivate` and `map` have modifiers before a colon, and `linear` has its step after one.
  bool is_item(StringRef clause, size_t at) const {
    if (clause != "linear") return tokens[at + 1].isNot(tok::colon);
    while (tokens[at].isNot(tok::l_paren))
      if (tokens[at--].is(tok::colon)) return false;
    return true;
  }

  bool has(StringRef name) const {
    return llvm::any_of(words, [&](const Word &word) { return word.name == name; });
  }

  bool is_mapped(IdentifierInfo *variable) const {
    return llvm::any_of(words, [&](const Word &word) {
      return llvm::is_contained({"map", "is_device_ptr", "has_device_addr"}, word.name) && llvm::is_contained(word.items, variable);
    });
  }

  // Whether the name is known to be a pointer's. In a class's own methods it is not known yet.
  bool is_pointer(IdentifierInfo *name) const {
    Sema &sema = compiler.getSema();
    if (!sema.CurContext->isFunctionOrMethod()) return false;
    auto *variable = dyn_cast_or_null<VarDecl>(sema.LookupSingleName(sema.getCurScope(), name, {}, Sema::LookupOrdinaryName));
    return variable && variable->getType().getNonReferenceType()->isPointerType();
  }

  void refuse_unparsed() {
    // The parser crashes on the first of these, and never gets past the others.
    for (StringRef name : {"taskgraph", "apply", "counts", "graph_id", "graph_reset", "induction", "init_complete", "memscope",
                           "replayable", "safesync", "transparent"}) {
      if (!has(name)) continue;
      refuse(compiler, tokens[0].getLocation(), "`" + name + "`", "remove it");
      tokens.erase(tokens.begin(), tokens.end() - 1);
      insert(0, {"nothing"});
      words.clear();
    }
    for (size_t at = 1; has("metadirective") && at + 3 < tokens.size(); at++) {
      bool is_selector = tokens[at].is(tok::identifier) && tokens[at].getIdentifierInfo()->isStr("device_num") && tokens[at + 1].is(tok::l_paren);
      if (is_selector && !(tokens[at + 2].isLiteral() && tokens[at + 3].is(tok::r_paren)))
        refuse(compiler, tokens[at].getLocation(), "a `metadirective` whose `device_num` is not a number", "choose the directive with an `if` statement");
    }
  }

  // From OpenMP 5.0 on, a `lastprivate` or `linear` variable of a combined `target` is mapped `tofrom`.
  // clang passes a scalar by value, and so loses the result. A `linear` pointer is left as it is,
  // because the loop needs it translated, and linear_pointers.h checks that nothing is lost.
  void map_results() {
    if (compiler.getLangOpts().OpenMP < 50 || words.empty() || words[0].name != "target") return;
    for (const Word &word : words)
      for (IdentifierInfo *variable : word.items)
        if ((word.name == "lastprivate" || (word.name == "linear" && !is_pointer(variable))) && !is_mapped(variable))
          add("map", variable->getName());
  }

  // The `parallel` of such a directive shares what no clause names. clang gives each task a copy.
  void share_with_taskloop() {
    if (!words.empty() && words[0].name == "parallel" && has("taskloop") && !has("default")) add("default", "shared");
  }

  // clang takes no account of a dimension that has a subscript, as in `a[0:n][3]`. It does of `[3:1]`.
  void widen_subscripts() {
    if (words.size() < 2 || words[0].name != "target" || words[1].name != "update") return;
    int depth = 0, colons = 0;
    bool follows_section = false;
    for (size_t at = 0; at + 1 < tokens.size(); at++) {
      depth += tokens[at].isOneOf(tok::l_paren, tok::l_square) - tokens[at].isOneOf(tok::r_paren, tok::r_square);
      if (depth == 2) colons += tokens[at].is(tok::colon) - tokens[at].is(tok::question);
      if (depth != 1 || tokens[at].isNot(tok::r_square)) continue;
      if (follows_section && colons == 0) insert(at, {":", "1"}), at += 2;
      follows_section = (follows_section || colons > 0) && tokens[at + 1].is(tok::l_square);
      colons = 0;
    }
  }

  // clang writes no code at all for an `atomic` with `weak`. The clause only allows spurious failures.
  void strengthen_compare() {
    if (words.empty() || words[0].name != "atomic") return;
    auto *weak = llvm::find_if(tokens, [](const Token &token) { return token.is(tok::identifier) && token.getIdentifierInfo()->isStr("weak"); });
    if (weak != tokens.end()) tokens.erase(weak, weak + 1 + weak[1].is(tok::comma));
  }

  void add(StringRef clause, StringRef argument) {
    insert(tokens.size() - 1, {clause, "(", argument, ")"});
    remark(compiler, tokens[0].getLocation(), "added the implied clause `" + clause + "(" + argument + ")`");
  }

  void insert(size_t at, ArrayRef<StringRef> texts) {
    Preprocessor &preprocessor = compiler.getPreprocessor();
    for (StringRef text : texts) {
      Token token;
      token.startToken();
      token.setKind(llvm::StringSwitch<tok::TokenKind>(text)
                        .Case("(", tok::l_paren)
                        .Case(")", tok::r_paren)
                        .Case(":", tok::colon)
                        .Case("1", tok::numeric_constant)
                        .Default(tok::raw_identifier));
      preprocessor.CreateString(text, token, tokens[0].getLocation(), tokens[0].getLocation());
      if (token.is(tok::raw_identifier)) preprocessor.LookUpIdentifierInfo(token);
      tokens.insert(tokens.begin() + at++, token);
    }
  }
};
