"""Notices and errors, in Japanese."""

MESSAGES = {
    # What was inferred in reading
    "notice.read": "{file}: {notes:;}。",
    "read.encoding": "文字コードは {encoding}",
    "read.sheet": "{count} 枚のうちシート「{sheet}」を使用（[--sheet] で変更）",
    "read.title": "表の前の {lines} 行目（{count} 行）を読み飛ばし",
    "read.header_rows": "見出しは {count} 行",
    "read.no_header": "見出しがないため列名は V1、V2 など",
    "read.row_names": "見出しが1つ少ないため先頭の列は行名",
    "read.unnamed_last": "見出しが1つ少ないため最後の列は名前なし",
    "read.folds": "横に並んだ {count} 個のブロックを縦に連結",
    "read.sideways": ("各行が変数なので、表の縦と横を入れ替え"),
    "read.total": "合計・平均の行（{lines} 行目、{count} 行）を除外",
    "read.comment": "コメント（{lines} 行目、{count} 行）を読み飛ばし",
    "read.repeated_header": "繰り返された見出し（{lines} 行目、{count} 行）を読み飛ばし",
    "read.short_rows": "列の足りない行（{lines} 行目、{count} 行）は末尾を欠測として処理",
    "read.decimal_comma": "{columns} の小数点はコンマ",
    "read.thousands": "{columns} に桁区切りあり",
    "read.percent": "{columns} は百分率（5% は 5）",
    "read.days": "{columns} は 1970-01-01 からの日数",
    "read.text": "表題・注など（{lines} 行目、{count} 行）を読み飛ばし",
    "read.unproved": (
        "{lines} 行目（{count} 行）は集計行らしい名前ですが、計算で確かめられないためデータとして使用"
        "（[--exclude] で除外）"
    ),
    "read.other_table": "{lines} 行目からの別の表（{count} 個）は不使用（[--lines] で選択）",
    "read.sum_like": "{lines} 行目はほかの行の合計と一致しますが、データとして使用（[--exclude] で除外）",
    "read.marked_data": "# で始まる {lines} 行目（{count} 行）もデータとして使用（[--exclude] で除外）",
    "read.bookkeeping": "{columns} の (5) や 5- は -5 として処理",
    "read.days_and_times": "{columns} は隣の列の時刻と合わせた 1970-01-01 からの日数",
    "read.two_way": "横に {x} の {columns} 階級、縦に {y} の {rows} 階級の相関表",
    "read.undecided": "[--where] の判定に必要な値がない {count:,} 行を除外（{lines} 行目）",
    # Notices
    "notice.dropped": "欠測値のある {count:,} 行を除外しました（{lines} 行目）。",
    "notice.same_group": "{column} の「{label}」と「{name}」のように、等しい値は同じ群としました。",
    "notice.weightless": "重みがゼロの {count:,} 行は使っていません。",
    "notice.uncentred": (
        "原点を通る回帰なので、S_T と R² は平均を引かない値です。切片のある回帰とは比べられません。"
    ),
    "notice.one_level": "{names} には水準が1つしかなく、比較できません。",
    "notice.groups": "{count:,} 群に計算できない値があります。理由は各群に示します。",
    "notice.aliased": "{names} は前の項と重複するため、推定できません。",
    "notice.constant_y": "{name} が一定なので、r、R²、検定は計算できません。",
    "notice.no_df": "残差の自由度がないため、標準誤差と検定は計算できません。",
    "notice.perfect": "残差がゼロ（S_E = 0）なので、t、F、p値は計算できません。",
    "notice.robust_undefined": "てこ比が1の行があるため、求められない頑健な標準誤差があります。",
    "notice.robust_intervals": (
        "区間には回帰の {kind} 共分散を使っています。新しい観測値のばらつきは、平均的な行と同じとしています。"
    ),
    "notice.robust_unmerged": (
        "頑健な標準誤差には元の行が必要なため、併合した回帰では通常の標準誤差を示します。"
    ),
    "notice.stored_as_text": (
        "{names} は文字列型なので、質的変数として扱いました。傾きを求めるには、"
        "先に数値か日付に変換してください。"
    ),
    "notice.part": "結合用に保存しましたが、この部分だけでは回帰式を求められません: {cause}",
    "notice.one_class": "すべての行が1つの階級に入るため、相関表から r は求められません。",
    "notice.pairwise": "欠測値があるため、n は組ごとに異なります。",
    "notice.no_correlation": "一定の列があると r、3行未満では p、4行未満では区間を計算できません。",
    "notice.extrapolated": "{count:,} 点がデータの範囲外（外挿）で、モデルが成り立つかは不明です。",
    "notice.scale": "値は {name} ではなく {response} の尺度です。",
    "notice.original_scale": (
        "回帰は {response} の尺度です。元の尺度（{name}）に戻した予測値は、平均ではなく中央値です。"
    ),
    "notice.optimistic": (
        "同じデータで変数を選んだため、p 値と区間は楽観的で、偶然の変動でも有意に見えることがあります。"
        "新しいデータで確かめてください。"
    ),
    "notice.recovery": "{count} 個の標準試料で逆算値のずれが大きく、最大は {x} での {error}% です。",
    "notice.first_standards": "逆算したのは最初の {count:,} 個の標準試料だけです。",
    "notice.no_replicates": (
        "当てはまりの悪さは検定していません。同じ x で値の異なる繰返しと、係数より多い x の水準が必要です。"
    ),
    "notice.many_distinct": "x の値が {limit:,} 通りを超えるため、当てはまりの悪さは検定しません。",
    "notice.full_leverage": "てこ比が1の行では、標準化残差、クックの距離、PRESS を計算できません。",
    "notice.guessed_response": "最後の数値列「{name}」を目的変数としました。選ぶには [-y NAME] を付けます。",
    "notice.few_clusters": (
        "{name} のクラスターが {count} 個しかなく、標準誤差が小さすぎるおそれがあります。{name} "
        "の影響を除くには、説明変数に加えてください。"
    ),
    "notice.untested_clusters": (
        "行えない検定があります。{name} のクラスター数が係数より多い必要があり、"
        "クラスター自身の水準や傾きは検定できません。"
    ),
    "notice.no_weight": "{count} 点は重みが正でないため、予測区間がありません。",
    "notice.few_ranks": "10行未満の場合と順位が完全に一致する場合、順位相関の区間は求めません。",
    "notice.no_limits": "x が日付か負の値を含み、量ではないため、LOD、LOQ、回収率はありません。",
    "notice.no_blank": "この検量線は 0 での値がないため、LOD と LOQ はありません。",
    "notice.unmet_label": "{name} が「{text}」の行はありません。",
    "notice.no_means": "平均がないため切片は求められません。[--sums] に mean_x と mean_y を加えてください。",
    "notice.no_range": "平方和からは x の範囲が分からないため、外挿かどうかは示せません。",
    "notice.no_partial": "偏相関には、列より多くの行が必要で、ほかの列から決まる列があってはいけません。",
    "notice.robust_comparison": (
        "頑健な標準誤差では群の比較をしません。y ~ x*group のように群を式に入れてください。"
    ),
    "notice.no_glyph": (
        "{characters} を含むフォントがないため、図では ? になります。フォントを入れるか、.html "
        "に出力してください。"
    ),
    "notice.invalid": (
        "{name} には読めないセルが {count:,} 個あり、回帰はそこで止まります（例: {line} 行目の「{cell}」）。"
    ),
    "notice.mostly_numbers": "{name} は文字として読みましたが、多くのセルは数値のように見えます。",
    "notice.would_stop": "回帰はここで止まります: {problem}",
    "notice.code": (
        "{columns} の {code} は欠測を表すコードかもしれず、回帰はそこで止まります。"
        "ここでは値として数えています。欠測なら [--na {code}] を付けてください。"
    ),
    "notice.barely_determined": (
        "{names} はこのデータからほとんど決まりません（プラトーに達していない場合など）。"
        "本当の不確かさは非対称で、表示の区間よりずっと広いことがあります。"
    ),
    "notice.other_minimum": (
        "同程度にあてはまる別の値があります: {values}。採用するには [--guess] に与えてください。"
    ),
    "notice.other_minimum.better": (
        "これは [--guess] から到達した極小です。指定しなければ、より良い極小が見つかります: {values}。"
    ),
    "notice.groups.curves": (
        "{count} 個の群はあてはめができないか、疑わしい結果です。理由は群ごとに示します。"
    ),
    "notice.off_curve": "{count} 個の試料は、信号がないか、信号に届く検量線がないため、値がありません。",
    "notice.no_standards": "保存したあてはめには標準の行がないため、標準の逆算はしていません。",
    "notice.unused_dilution": (
        "結果は測定した溶液の値です。{name} を掛けるには [--dilution {name}] を指定してください。"
    ),
    "notice.many_pairs": (
        "Passing-Bablok 法は全ての2点の組を調べるため、試料が {limit:,} 個を超えると省略します。"
    ),
    "notice.saved_faults": (
        "標準に外れ値か不均一なばらつきがあったため、"
        "このあてはめでは検出下限・定量下限を正しく求められません。標準のデータから calibrate "
        "すると対処法が示されます。"
    ),
    "notice.no_pattern": (
        "曲線のあてはまりは水平線と偶然の範囲でしか違わないため、"
        "パラメータはノイズを表しているだけかもしれません。"
    ),
    "notice.negative_amount": (
        "量が負になることはありえません。差し引いたブランクと、x が添加量であることを確かめてください。"
    ),
    "notice.event": (
        '事象は {name} = {event} です。変えるには [--formula] に I({name} == "...") と書いてください。'
    ),
    "notice.overdispersed": (
        '計数が過分散のため、誤差と区間を広げています。JSON の "coefficients" だけは分布どおりの値です。'
    ),
    "notice.no_offset": "{names} の指定がないためオフセットは 0 です。率は曝露量 1 単位あたりの値です。",
    "notice.untried": "試行回数または度数が 0 の {count:,} 行は、あてはめに使っていません。",
    "notice.absorbed": "{names} は {name} の各水準内で一定のため、推定値がありません。",
    "notice.singletons": (
        "{name} の {count:,} 水準は1行しかありません。これらの行は n に含めますが、傾きには寄与しません。"
    ),
    "notice.non_events": (
        "次のラベルはすべて非事象として数えます: {labels}。結果なしを表すものは [--na] に指定してください。"
    ),
    "notice.constant_y.within": "{name} は各水準内で一定のため、項で説明するものがありません。",
    # Errors in files
    "error": "エラー: {text}",
    "place.cell": "{file} の {line} 行目、列「{column}」",
    "error.directory": "{file} はフォルダーです。中のファイルを指定してください。",
    "error.unreadable": "{file} を読めません: {reason}。",
    "error.damaged": "{file} は途中で切れているか壊れているか、表ではありません: {reason}",
    "error.binary": (
        "{file} はバイナリで、表ではありません。\n"
        "読めるのはテキスト（.gz、.zst、.bz2、.xz、.zip も可）、Parquet、.xlsx、.xls、.ods です。"
        "特殊な文字コードは [-e NAME] で指定してください。"
    ),
    "error.encoding": (
        "{file} には {encoding} として読めない文字があります。\n"
        "[-e cp932] のように文字コードを指定してください。"
    ),
    "error.empty": "{file} は空です。",
    "error.no_rows": "{file} には見出しだけで、データの行がありません。",
    "error.long_row": "{file} の {line} 行目: 1行の長さが上限の {limit} MB を超えています。",
    "error.open_quote": (
        "{file} の {line} 行目: 引用符が閉じられていません。\n"
        "閉じるか、引用符をただの文字として読むなら [--no-quotes] を付けてください。"
    ),
    "error.columns": "{file} の列の数が上限の {limit:,} を超えています。",
    "error.large_workbook": (
        "{file} は展開すると上限の {limit} GB を超えます。シートを CSV で保存してください。"
    ),
    "error.password": (
        "{file} はパスワードで保護されています。開いて、パスワードなしか CSV で保存し直してください。"
    ),
    "error.markup": (
        "{file} の中身は HTML か XML で、ブックでもテキストの表でもありません。\n"
        "表計算ソフトで開いて、.xlsx か CSV で保存し直してください。"
    ),
    "error.unsaved_formula": (
        "{place}: この数式には計算結果が保存されていません（ブックを作ったプログラムが計算していません）。\n"
        "表計算ソフトで開いて、保存し直してください。"
    ),
    "error.error_cell": (
        "{place}: セルがエラー {cell} です。\n欠測として扱うには [--na {word}] を付けてください。"
    ),
    "error.numbers_as_text": (
        "列「{column}」は文字列型ですが、ほとんどが数値です（セルの例:「{cell}」）。\n"
        "数値として使うには数値型に変換してください。水準名として使うには、[--formula] に C({written}) "
        "と書いてください。"
    ),
    "error.nested_column": "{file}: 列「{column}」は数値でも日付でも水準名でもありません。",
    "error.categorical": (
        "{file}: 列「{column}」はカテゴリ型ですが、ここでは数値が必要です。\n"
        "水準が数値なら、数値型に変換してください。"
    ),
    "error.pipe_is_spent": "{file} はパイプで、すでに読み終えています。先にファイルに保存してください。",
    "error.no_sheet": "{file} にシート「{sheet}」はありません。シート: {sheets}",
    "error.header_or_data": (
        "{file} の {line} 行目: 見出しかデータか判断できません。\n"
        "[--header] か [--no-header] を付けてください。"
    ),
    "error.short_header": (
        "{file} の {line} 行目: 見出しは {names} 個ですが、データは {fields} 個あります。\n"
        "先頭が行名なら [--row-names]、最後の列に名前がないなら [--no-row-names] を付けてください。\n"
        "数値に引用符のないコンマがある場合は、別の区切り文字で保存してください。"
    ),
    "error.long_record": (
        "{file} の {line} 行目: 表は {width} 列ですが、この行は {fields} 列あります。\n"
        "区切り文字を含むセルを引用符で囲むか、この行を除くなら [--exclude {exclude}] を付けてください。"
    ),
    "error.short_record": (
        "{file} の {line} 行目: 表は {width} 列ですが、この行は {fields} 列で、"
        "空白区切りではどこが欠けたか分かりません。\n"
        "空欄を NA（度数の表では 0）で埋めるか、この行を除くなら [--exclude {exclude}] を付けてください。"
    ),
    "error.not_number": (
        "{place}: 「{cell}」は数値ではありません。\n欠測として扱うには [--na {word}] を付けてください。"
    ),
    "error.other_mark": (
        "{place}: 「{cell}」は、小数点が「{mark}」のほかの数値と書き方が違います。\n"
        "セルを直すか、この行を除くなら [--exclude {exclude}] を付けてください。"
    ),
    "error.not_date": (
        "{place}: 「{cell}」はほかの行と同じ形の日付ではありません。\n"
        "セルを直すか [--date-order] を確かめてください。この行を除くなら [--exclude {exclude}] を付けます。"
    ),
    "error.decimal_mark": (
        "{place}: 「{cell}」の記号が小数点か桁区切りか判断できません。\n"
        "[--decimal .] または [--decimal ,] で小数点を指定してください。"
    ),
    "error.date_order": (
        "{file} の列「{column}」: 「{cell}」の年月日の順序を判断できません。\n"
        "次のどれかを付けてください: {options}"
    ),
    "error.code": (
        "{place}: {code} が {count:,} 回あり、ほかの値（{low}〜{high}）から大きく外れています。"
        "欠測を表すコードかもしれません。\n"
        "欠測なら [--na {code}]、実際の値なら [--keep {code}] を付けてください。"
    ),
    "error.swallowing_quote": (
        "{file} の {line} 行目: ここで開いた引用符が、ほかのセルや行らしいものを取り込んでいます。\n"
        "引用符をただの文字として読むなら [--no-quotes]、本当に1つのセルなら [--quotes] を付けてください。"
    ),
    "error.several_tables": (
        "{file} には表が {count} 個あります（{line} 行目から別の表）。\n次のどれかで選んでください: {options}"
    ),
    "error.tables_or_title": (
        "{file} には表が {count} 個あります（{line} 行目から別の表）。\n"
        "次のどれかで選んでください: {options}\n"
        "1つの表なら [--exclude {exclude}] を付けてください。"
    ),
    "error.several_members": (
        "{file} には複数のファイルがあります: {members}。\n[--sheet {first}] のように選んでください。"
    ),
    "error.changed": "読んでいる間に {file} が変更されました。もう一度実行するか、コピーを使ってください。",
    "error.no_lines": "{file} の指定された行には何もありません。[--lines] と [--skip] を確かめてください。",
    "error.all_excluded": "[--exclude] によって {file} のデータの行がなくなります。",
    "error.exclude_past_end": "[--exclude] に {line} 行目がありますが、{file} は {last} 行目までです。",
    "error.exclude_which_file": "複数のファイルでは、[--exclude {word}] のようにファイルも指定してください。",
    "error.exclude_no_label": "[--exclude] に「{label}」がありますが、その名前の行はありません。",
    "error.after_statistics": (
        "{file} の {line} 行目: 上のすべての行を集計した行の後に、まだ数行あります。\n"
        "それらも統計量や規格値なら [--exclude {all}]、データなら [--exclude {one}] を付けてください。"
    ),
    "error.exclude_no_file": "[--exclude] の {file} は入力ファイルではありません。",
    "error.not_just_number": (
        "{place}: 「{cell}」は数値ではありません。\n"
        "セルを直すか、この行を除くなら [--exclude {exclude}] を付けてください。\n"
        "説明変数を水準名として使うなら、[--formula] に C({written}) と書いてください。"
    ),
    "error.narrow_cell": (
        "{place}: 「{cell}」は、列の幅が足りないときの表計算ソフトの表示です。\n"
        "列を広げて保存し直すか、この行を除くなら [--exclude {exclude}] を付けてください。"
    ),
    "error.number_like": (
        "列「{column}」はほとんど数値ですが、「{cell}」があります。\n"
        "数値として使うには、セルから数値以外を除いてください。水準名として使うには、[--formula] に "
        "C({written}) と書いてください。"
    ),
    "error.mixed_units": ("{place}: 「{cell}」は「{other}」と単位が違います。\n列の単位をそろえてください。"),
    "error.late_numbers": (
        "{file}: 列「{column}」は、初めの行には数値がなく、{line} 行目あたりから数値があります。\n"
        "使う列を [-x] と [-y]（corr では [-c]）で指定してください。"
    ),
    "error.unproved_total": (
        "{file} の {line} 行目: 「{label}」の行ですが、数値が上や下の行の合計とも平均とも合いません。\n"
        "この名前の行がデータなら [--keep {word}]、除くなら [--exclude {word}] を付けてください。"
    ),
    "error.not_two_way": "{file} は相関表ではありません。上の行に x の階級、左の列に y の階級が必要です。",
    "error.class_label": (
        "{file} の {line} 行目: 「{cell}」は階級として読めません。階級値か、10〜20 "
        "のように両端のある範囲を書いてください。"
    ),
    "error.margin": "{file} の {line} 行目: 計は {margin} ですが、度数の合計は {sum} です。",
    "error.not_saved_fit": (
        "{file} は保存した回帰ではありません。[regcli fit --save FILE] で作成してください。"
    ),
    "error.damaged_fit": (
        "保存した回帰 {file} は壊れているか、編集されています。データから保存し直してください。"
    ),
    "error.newer_fit": (
        "{file} は新しい regcli で保存されています（形式の版 {version}、対応は {known} まで）。regcli "
        "を更新してください。"
    ),
    "error.write": "{file} に書き込めません: {reason}。",
    "error.scratch": (
        "{folder} に一時ファイルを書き込めません: {reason}。\n"
        "空きを作るか、TMPDIR に別のフォルダーを指定してください。"
    ),
    "error.overwrite": "{file} は入力ファイルなので上書きしません。別の名前を指定してください。",
    "error.same_output": "[-o] と [--save] の両方に {file} が指定されています。",
    "error.no_folder": "{file} に書き込めません。フォルダーの名前か、存在しないフォルダーの中です。",
    "error.extension": (
        "{file} は拡張子の形式で書き出せません。レポートは .txt、.json、.csv、.tsv、.md、.html で、"
        "図のあるコマンドは .png、.svg、.pdf も書けます。"
    ),
    # Errors in columns and models
    "error.no_column": "{file} に列「{name}」はありません。近い名前: {nearest}",
    "error.no_names": (
        "{file} に列「{name}」はありません（{count} 列、見出しなし）。\n"
        "1 のような位置で指定するか、先頭の行が見出しなら [--header] を付けてください。"
    ),
    "error.several_columns": (
        "{file} には「{name}」という列が複数あります: {columns}。\n詳しい名前か位置で指定してください。"
    ),
    "error.few_columns": (
        "{file} には回帰に必要な数値の列が足りません。列: {columns}。\n"
        "[-x] と [-y] で指定するか、区切り文字（[-d]）を確かめてください。"
    ),
    "error.name_the_labels": (
        "{file} にはほかに数値の列がありません。文字の列の水準を比べるには [-x {name}] を付けてください"
    ),
    "error.signal_first": (
        "最後の列「{amount}」が信号として扱われます。{signal} から {amount} を求めるには [-y {signal}] "
        "を付けてください"
    ),
    "error.name_the_date": (
        "{file} には数値の列が1つしかありません。日付で回帰するには [-x {name}] を付けてください。"
    ),
    "error.two_columns": "相関には {file} の数値の列が2つ必要です。[-c] で指定してください。",
    "error.corr_columns": "corr で扱える列は {limit:,} までです。[-c] で指定してください。",
    "error.one_x": (
        "{command} には数値の x が1つ必要ですが、項は次のとおりです: {names}。\n[-x] で1つ選んでください。"
    ),
    "error.x_is_y": "「{name}」が x と y の両方に指定されています。",
    "error.formula_and_columns": "[--formula] と [-x]、[-y]、[--degree] は同時に使えません。",
    "error.formula": (
        "式「{formula}」を読めません: {place} 文字目の「{found}」が不正です。\n"
        "y ~ a + log(b) + I(a/b) + a:c の形で書き、特殊な名前は `バッククォート` で囲んでください。"
    ),
    "error.formula_end": "式「{formula}」が不完全です。y ~ a + log(b) の形で書いてください。",
    "error.nesting": "式の入れ子が上限の {limit} 段を超えています。",
    "error.long_expression": "式の演算の数が上限の {limit} を超えています。",
    "error.degree": "項の次数が上限の {limit} を超えています。",
    "error.terms": "項の数が上限の {limit:,} を超えています。",
    "error.no_terms": "モデルに項も切片もありません。",
    "error.levels": (
        "「{term}」の水準が多く、項の上限 {limit:,} を超えます。\n"
        "水準の効果を表示せずに調整するには fit の [--absorb] を、水準ごとのあてはめには [-g] "
        "を使ってください。行を識別する列なら除いてください。"
    ),
    "error.groups": "{columns} による群の数が上限の {limit:,} を超えています。",
    "error.plot_groups": "図で区別できる群は {limit} までです。それ以上は [regcli fit -g] を使ってください。",
    "error.unable": "{wanted} は {cause} と同時に使えません。",
    "error.domain": (
        "{place}: 値が {value} のとき {expression} を計算できません。\n"
        "行を直すか、[--exclude] で除いてください。欠測を表す値なら [--na {value}] を付けてください。"
    ),
    "error.weight": "{place}: 重み {value} が負です。",
    "error.count": (
        "{place}: {value} は度数ではありません。度数は0以上の整数です。それ以外の重みには [--weights] "
        "を使ってください。"
    ),
    "error.infinite": "{place}: 値が無限大です。\n欠測として扱うには [--na {cell}] を付けてください。",
    "error.no_usable_rows": "使う列がすべてそろった行がありません（除外 {dropped:,} 行）。",
    "error.one_row": "使える行が1行だけです。回帰には2行以上が必要です。",
    "error.constant_x": "{names} は {n:,} 行すべてで一定なので、傾きを求められません。",
    "error.constant_y": "{name} が一定なので、説明する変動がありません。",
    "error.no_residuals": "回帰式がすべての点を通るため、診断する残差がありません。",
    "error.range": (
        "結果が倍精度の範囲（約 1e-308〜1e308）を超えます。\n"
        "[--formula I(y/1e200) ~ I(x/1e200)] のように単位を変えてください。"
    ),
    "error.memory": "メモリが足りません。項、水準、群の数を減らしてください。",
    "error.internal": (
        "予期しないエラーです（{detail}）。\n"
        "不具合として報告してください。REGCLI_DEBUG=1 で発生箇所を表示できます。"
    ),
    # Errors of single commands
    "error.argument": "{given} は使えません（必要な値: {expected}）。",
    "error.choice": "{option} は使えません。選べる値: {choices}",
    "error.files_only": "{option} はテキストファイルとブックにしか使えません。",
    "error.column_beside_file": "ファイルを読むときの {option} は列の名前です。配列は使えません。",
    "error.picture_extension": "図を {file} には保存できません。.png、.svg、.pdf のいずれかにしてください。",
    "error.lengths": "列の長さがそろっていません（{lengths}）。",
    "error.dimensions": "{name} は1次元でなければなりませんが、{count} 次元です。",
    "error.indexes": (
        "{first} と {other} はインデックスが異なるため、行が対応しないおそれがあります。\n"
        "インデックスで対応させるなら1つのデータフレームに入れ、位置で対応させるなら to_numpy() "
        "を使ってください。"
    ),
    "error.no_rows_kept": (
        "{command} には元の行が必要ですが、読み込み・結合・pickle "
        "した回帰や平方和からの回帰にはありません。\n"
        "データを regcli.{command} に渡してください。"
    ),
    "error.changed_in_memory": (
        "回帰の後でデータが変更されています。もう一度回帰するか、コピーを使ってください。"
    ),
    "error.start": "[--start {start}] は {name} の最小値 {low} より大きく、入らない値が出ます。",
    "error.uncovered": (
        "{name} の階級は {end} までで、最大値 {high} が入りません。[--bins] か [--width] "
        "を大きくしてください。"
    ),
    "error.classes": (
        "幅 {width} では {name} の階級の数が上限の {limit:,} を超えます。[--width] を大きくするか [--bins] "
        "を小さくしてください。"
    ),
    "error.narrow_classes": "{name} の値の大きさに対して階級の幅が狭すぎます。先に一定の値を引いてください。",
    "error.predict_points": (
        "予測する点を [--at a=1,b=2] か [--new FILE] の一方で指定するか、[--spec LO,HI] "
        "を指定してください。回帰はデータか [--model FILE] の一方で指定します。"
    ),
    "error.stdin_twice": "標準入力をデータと [--new] の両方には使えません。",
    "error.model_and_options": "{given_by} とモデルを指定するオプションは同時に使えません。",
    "error.grouped_model": (
        "{file} は群ごとの回帰ですが、{command} には1つの回帰が必要です。y ~ x*group "
        "のように群を式に入れてください。"
    ),
    "error.at_name": "[--at] の「{name}」はモデルにありません。変数: {names}",
    "error.at_lacks": "[--at {text}] に {names} の値がありません。[--at {example}] の形で書いてください。",
    "error.at_value": (
        "[--at {name}={value}]: 数値ではありません。数値は 1234.5、日付は 2024-03-01 の形で書いてください。"
    ),
    "error.at_missing": "[--at {point}]: 値が欠けています。",
    "error.unknown_level": "{place}: 水準「{level}」は回帰に含まれていません。水準: {levels}",
    "error.f_out": "[--f-out] は [--f-in] 以下にしてください。項の追加と除去が終わらなくなります。",
    "error.subset_terms": (
        "[--method all] で扱える項は {limit} までですが、{count} あります。[--method stepwise] "
        "を使ってください。"
    ),
    "error.saturated": (
        "{n} 行では {count} 個の係数すべてを含むモデルから始められません。[--method forward] "
        "を使ってください。"
    ),
    "error.nothing_selected": "選ばれた項がなく、切片もありません。",
    "error.not_monotonic": "回帰曲線が {name} の範囲で単調でないため、測定値から値が1つに決まりません。",
    "error.off_curve": "回帰曲線は測定値 {signal} に達しません。",
    "error.different_models": "モデルが異なるため結合できません。\n{first}: {model}\n{file}: {other}",
    "error.lags": "[--lags {lags}] には、今の {n:,} 行より多くの行が必要です。",
    "error.lags_alone": "[--lags] は [--robust hac] と一緒にしか使えません。",
    "error.one_cluster": "{name} がすべての行で同じです。[--cluster] には2つ以上のクラスターが必要です。",
    "error.unlikely_response": (
        "{file}: 最後の数値列「{name}」は目的変数らしくありません。数値の列: {columns}。\n"
        "[-y {other}] のように選び、必要なら説明変数も [-x] で指定してください。"
    ),
    "error.sparse_guess": (
        "数値の列をすべて使うと、{rows:,} 行のうち {lost:,} 行に欠測があります（{gaps}）。\n"
        "[-y] と [-x] で次の列から選んでください: {columns}"
    ),
    "error.no_guess": (
        "{command} では列を推測しません。候補: {columns}。\n"
        "既知の値を [-x]、測定値を [-y] で指定してください。"
    ),
    "error.at_weight": "予測区間には新しい点の重みが必要です。[--at {example}] のように指定してください。",
    "error.new_weight": (
        "{file} に列「{name}」がありません。予測区間には各行の重みが必要なので、この列を加えてください。"
    ),
    # Errors in conditions, functions and JSON
    "error.condition": (
        "条件「{formula}」を読めません。{place} 文字目の「{found}」が正しくありません。\n"
        'x >= 3 and lot in ("A", "B") のように書き、記号を含む列名は `バッククォート` で囲んでください。'
    ),
    "error.condition_end": (
        '条件「{formula}」が途中で終わっています。x >= 3 and lot != "B" のように書いてください。'
    ),
    "error.not_condition": (
        '「{text}」は列についての条件ではありません。x > 0 や lot == "A" のように比較してください。'
    ),
    "error.compared_text": "「{text}」は数値ではないため、数値と比べられません。",
    "error.compared_date": (
        '{name} は日付の列ですが、「{text}」は日付ではありません。"2024-03-01"、"2024-03"、"2024-03-01 '
        '09:30" のように書くか、year({name}) と比べてください。'
    ),
    "error.label_arithmetic": (
        "{test} は水準名の判定なので、計算式には入れられません。I({test}):x "
        "のように独立した項にしてください。"
    ),
    "error.date_part": (
        "{function}() には日付の列が必要ですが、{text} は日付ではありません。読み取り結果は regcli "
        "describe で確認できます。"
    ),
    "error.function": "関数「{name}」はありません。使える関数: {functions}",
    "error.poly": "poly(x, n) の n は 1〜{limit} の整数にしてください。通常のべき乗になります。",
    "error.two_references": "式の中で {name} の基準水準が2通り指定されています。",
    "error.no_reference": "{name} には基準にする水準「{level}」がありません。水準: {levels}",
    "error.where_row": (
        "列「row」はありません。位置で行を選ぶには [--lines] か [--exclude] を使ってください。"
    ),
    "error.where_spelling": (
        "{name} が「{text}」の行はありませんが、「{spelling}」の行があります。[--where] "
        "でもそのとおりに書いてください。"
    ),
    "error.where_nothing": "[--where] の条件に合う行がありません。{reasons:;}",
    "error.lone_column": (
        "{file} には数値の列が1つしかありません。列: {columns}。\n"
        "[-x] と [-y] で指定するか、区切り文字（[-d]）を確かめてください。行番号に回帰するには [-x row] "
        "を付けます。"
    ),
    "error.merge_numbered": (
        "行番号への回帰は、部分ごとに番号が1から始まるため結合できません。"
        "すべてのファイルを一度に指定してください。"
    ),
    "error.json": (
        "{file} の {line} 行目: JSON として読めません（{reason}）。\n"
        "直すか、このレコードを除くなら [--exclude {exclude}] を付けてください。"
    ),
    "error.json_records": (
        "{file} の {line} 行目: JSON の各レコードは名前付きの値を持つオブジェクトで、"
        "単独または1つの配列に並んでいる必要があります。"
    ),
    "error.json_end": "{file} の {line} 行目: JSON が途中で切れているか、後ろに別のものが続いています。",
    "error.json_empty": "{file} には JSON のレコードがありません。",
    "error.json_wrapped": (
        "{file} は1つの JSON オブジェクトで、「{key}」の下にリストがあります。レコードのリスト（例: jq "
        "'.{key}' の出力）を渡してください。"
    ),
    # Errors of further questions
    "error.hypothesis": (
        "仮説「{formula}」を読めません。{place} 文字目の「{found}」が正しくありません。\n"
        "slope = 1、a > 2*b、intercept = 0, slope = 1 のように書いてください。"
    ),
    "error.hypothesis_end": "仮説「{formula}」が途中で終わっています。slope = 1 のように書いてください。",
    "error.test_name": "[--test] の「{name}」は係数にありません。係数: {names}",
    "error.test_sides": (
        "「{text}」は検定できません。両側検定は =、片側検定は示したいこと（対立仮説）を > か < "
        "で書いてください。カンマでつなげるのは等式だけです。"
    ),
    "error.test_linear": "「{text}」は係数の一次式ではありません。比は a = 2*b のように書いてください。",
    "error.test_repeats": "「{text}」には、係数を含まない式か、ほかと重複・矛盾する式があります。",
    "error.rho": (
        "「{text}」は検定できません。rho = 0.5、rho > 0.5、rho < 0.5 のように、-1 と 1 "
        "の間の値で書いてください。"
    ),
    "error.sums_item": (
        "[--sums] の「{item}」を読めません。次の名前をそれぞれ1回まで、"
        "桁区切りのない数値で指定してください: {names}"
    ),
    "error.sums_needed": (
        "[--sums] には n（2以上）と、Sxx・Syy・Sxy（切片には mean_x と mean_y も）、または "
        "sum_x・sum_y・sum_xx・sum_yy・sum_xy が必要です。"
    ),
    "error.sums_twice": "[--sums] に {first} と {second} の両方があります。どちらか一方にしてください。",
    "error.sums_impossible": (
        "この値になる {n} 行のデータはありません（Sxx = {s_xx}、Syy = {s_yy}、Sxy = {s_xy}）。\n"
        "平方和は負にならず、Sxy² は Sxx·Syy 以下です（2 行なら等しくなります）。"
        "写し間違いがないか確かめてください。"
    ),
    "error.sums_means": "切片が必要です。[--sums] に mean_x と mean_y を加えてください。",
    "error.sums_and_data": "[--sums] はデータの代わりです。ファイルと読み込みのオプションは外してください。",
    "error.no_replicates": (
        "[--lack-of-fit] には繰返しが必要ですが、x が同じ行がありません。繰返しが列に並んでいるなら、"
        "[-y a,b,c] のようにすべて指定してください。"
    ),
    "error.no_room_for_misfit": (
        "係数の数が x の水準数（{settings}）と同じため、当てはまりの悪さは検定できません。"
    ),
    "error.many_settings": "[--lack-of-fit] で扱える x の水準は {limit:,} までです。",
    "error.partial_columns": "[--partial] には3つ以上の列が必要です。",
    "error.matrix_columns": "図にできる列は {limit} までです。[-c] で選んでください。",
    "error.log_axis": "{name} は量ではないため、対数軸にできません。",
    "error.log_value": "{place}: {value} は対数軸に描けません。そのような行は [--where] で除いてください。",
    "error.mean_alone": "[--mean] は [--spec] と一緒に使います。",
    "error.spec_level": "片側の [--spec] では [--level] を 0.5 より大きくしてください。",
    "error.spec_variable": (
        "[--spec] で動かせる数値の x は1つです。ほかの列は [--at {example}] のように固定してください。"
    ),
    "error.spec_no_variable": "[--spec] には数値の x を含むモデルが必要です。",
    "error.spec_no_band": "区間が求められないため、[--spec] に収まるかどうかは分かりません。",
    "error.spec_domain": "目的変数が {response} のとき、[--spec] には元の単位で正の限界値が必要です。",
    "error.unknown_group": "{place}: 群「{group}」の回帰はありません。群: {groups}",
    "error.get_key": "結果に「{key}」という値はありません。例: {keys}",
    "error.get_none": "このデータでは {key} は求められません。理由は [--get] を外すと分かります。",
    "error.replicates_x": (
        "繰返しがあるときは、複数の列から x を推測しません: {columns}。\n"
        "[-x {first}] のように指定してください。"
    ),
    "error.not_hypothesis": (
        "「{text}」は仮説になっていません。slope = 1 や slope > 0.5 のように書いてください。"
    ),
    "error.compared_columns": (
        "{name} と {other} はどちらも列で、一方は文字、他方は数値です。"
        "水準名のつもりなら引用符で囲んでください。"
    ),
    "error.compared_level": "{name} に水準「{level}」はありません。水準（順序どおり）: {levels}",
    # Fit
    "error.curve": (
        "曲線「{formula}」を読めません。{place} 文字目の「{found}」が想定外です。\n"
        "y = a*exp(-k*x) + c のように、積には * を書いてください。"
    ),
    "error.curve_end": (
        "曲線「{formula}」が途中で終わっています。y = a*exp(-k*x) + c のように書いてください。"
    ),
    "error.curve_name": (
        "「{name}」という曲線はありません。{names} のどれか、または y = a*exp(-k*x) "
        "のような式を指定してください。"
    ),
    "error.curve_parts": (
        "曲線には列とパラメータが1つ以上ずつ必要です。列名でない名前がパラメータになります。列は {columns} "
        "です。"
    ),
    "error.parameters": "曲線のパラメータは {limit} 個までです。",
    "error.guess": "[--guess] の「{item}」は使えません。{names} について 名前=数値 の形で指定してください。",
    "error.guess_alone": "[--guess] は [--curve] の初期値です。[--curve] も指定してください。",
    "error.curve.too_few_rows": (
        "曲線のパラメータは {count} 個（{names}）ですが、行がそれより少なくなっています。"
    ),
    "error.curve.no_value": (
        "すべての行で曲線の値が定まるような {names} が見つかりません。負の数の対数・平方根・べき乗や、0 "
        "での割り算がないか確かめてください。"
    ),
    "error.curve.unidentified": (
        "このデータでは {names} を区別できません。別の値でも同じようにあてはまります。"
        "どれかを式から除くか、数値に置き換えてください。"
    ),
    "error.curve.idle": (
        "このデータからは {names} が決まりません。別の値でも同じようにあてはまります。"
        "より簡単な曲線にするか、数値に置き換えてください。"
    ),
    "error.curve.no_minimum": (
        "あてはめが収束しません。{names} が際限なく動き続けます。データがこの曲線の形でないか、"
        "その一部しか覆っていないようです。より簡単な曲線を試してください。"
    ),
    # Curves
    "error.dilution": (
        "{place}: 「{value}」は希釈倍率として使えません。結果に掛ける数を書いてください（10 倍希釈なら 10）。"
    ),
    "error.no_samples": (
        "試料がありません。試料は {y} に値のある行です。標準と同じ表では {x} を空欄にします。"
    ),
    "error.addition_line": "[--addition] は直線を信号 0 まで延長します。切片のある単純な直線が必要です。",
    "error.two_methods": "agree は数値の2列を比べます。基準法を [-x]、もう一方を [-y] で指定してください。",
    "error.few_pairs": "両方の値がある試料が {n} 個しかありません。3 個以上必要です。",
    "error.methods_opposed": (
        "{y} が {x} とともに増えないため、同じ量の測定値とは考えられません。"
        "各行が同じ試料か確かめてください。"
    ),
    "error.guess_sign": "この曲線の {name} は正の数です。[--guess] にも正の値を指定してください。",
    "error.curve.shape": "このデータでは曲線 {curve} の {names} が決まりません。{needs}",
    "error.needs.exp": "y が一定の比率で増減するデータが必要です。",
    "error.needs.decay": (
        "y が一定値に近づくデータが必要です。加速する増加には exp を、直線には [--curve] "
        "なしを試してください。"
    ),
    "error.needs.power": "x が正で、y がそれとともに変わるデータが必要です。",
    "error.needs.mm": "y が 0 から増えて頭打ちになり始めるデータが必要です。",
    "error.needs.4pl": "x は用量（対数ではなく）で、2つのプラトーの間の傾斜部に点が必要です。",
    "error.needs.gauss": "山または谷が1つあり、その上に複数の点があるデータが必要です。",
    "error.dilution_blank": (
        "{name} の希釈倍率が一部の行にしかありません（{lines} 行目）。各行に記入してください。希釈なしは 1 "
        "です。"
    ),
    "error.reference_second": (
        "「{y}」は基準法のような名前ですが2列目にあります。[-x {y}] [-y {x}] のように指定してください。"
    ),
    # Families and fixed effects
    "error.needs_family": "オフセットや、ラベルの条件を目的変数にするには [--family] が必要です。",
    "error.trials_alone": (
        "[--trials] は [--family logistic] 用です。計数の曝露量は [--formula] に offset(log(hours)) "
        "と書いてください。"
    ),
    "error.family.test": (
        'ラベルの目的変数は I(result == "NG") のように1列1ラベルで書き、[--family logistic] を [--trials] '
        "なしで指定してください。"
    ),
    "error.family.levels": (
        "合否の目的変数にはラベルが2つ必要ですが、{name} のラベルは {levels} です。\n"
        "表記を揃えるか、結果なしを表すラベルを [--na] に指定してください。"
        '1つのラベルとそれ以外を比べるには [--formula] に I({name} == "...") と書きます。'
    ),
    "error.family.binary": (
        "{place}: {value} は 0 でも 1 でもありません。\n"
        "目的変数は [-y] で指定します。事象の個数なら [--trials] を、別の符号なら [--formula] に I(grade > "
        "2) ~ x のような条件を指定してください。"
    ),
    "error.family.events": (
        "{place}: 試行 {trials} 回に対して事象が {value} 回です。どちらも整数で、事象は 0 以上、"
        "試行回数以下にしてください。"
    ),
    "error.family.counted": (
        "{place}: {value} は計数（0 以上の整数）ではありません。\n"
        "率を扱うには計数を与え、曝露量を [--formula] に offset(log(hours)) と書いてください。"
    ),
    "error.family.constant": "{name} はすべての行で同じ結果なので、あてはめられません。",
    "error.family.separated.logistic": (
        "{names} が {y} の結果を分離しています（片側の結果がすべて同じです）。オッズ比は無限大となり、"
        "推定できません。\n"
        "結果が重なる範囲のデータを加えるか、その水準を他とまとめるか、項を除いてください。"
    ),
    "error.family.separated.poisson": (
        "{names} が、{y} が常に 0 の行を分離しています。率比は 0 か無限大となり、推定できません。\n"
        "その水準を他とまとめるか、それらの行か項を除いてください。"
    ),
    "error.family.spec": (
        "[--family] では、[--spec] の規格は確率または率に対するものです。[--mean] を付けてください。"
    ),
    "error.family.signal": (
        "[--family] では、x を求めたい確率または率を [--signal 0.5] のように指定してください。"
    ),
    "error.absorbed_all": "{names} は {name} のどの水準内でも変化しないため、推定できるものがありません。",
    "error.absorbed_levels": (
        "[--absorb] のあてはめは {name} の水準ごとの効果を持たないため、予測や作図はできません。{name} "
        "を項に入れてください。"
    ),
    "error.absorb_hac": (
        "[--robust hac] は全行を1本の系列として扱うため、[--absorb] とは併用できません。その列を "
        "[--cluster] に指定してください。"
    ),
    "error.family.response": "結果の列を {columns} から決められません。[-y] で指定してください。",
    "error.family.event": (
        "事象「{event}」は {name} のラベルで、表記が1通りでなければなりません。ラベルは {levels} です。"
    ),
    "error.family.offset": "オフセットの計算には、予測する各点の {names} も必要です。",
    "error.term_digits": (
        "{term} の値は {limit:,} 桁を超える範囲にわたり、正確に合計できません。\n"
        "次数を下げるか、0 のつもりの 1e-300 のような値を 0 に直してください。"
    ),
    "error.header_units": (
        "列「{column}」の単位が、{first} では {unit}、{file} では {other} です。\n"
        "単位をそろえてください。同じ単位なら、表記をそろえてください。"
    ),
}
