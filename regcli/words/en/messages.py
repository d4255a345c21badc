"""Notices and errors, in English. An option in square brackets is shown as a flag or as a keyword."""

MESSAGES = {
    # What was inferred in reading
    "notice.read": "{file}: {notes:;}.",
    "read.encoding": "encoding {encoding}",
    "read.sheet": 'sheet "{sheet}" of {count} (see [--sheet])',
    "read.title": "skipped {count:line|lines} {lines} above the table",
    "read.header_rows": "{count} header rows",
    "read.no_header": "no header, so columns are named V1, V2 and so on",
    "read.row_names": "the header is one field short, so the first column is row names",
    "read.unnamed_last": "the header is one field short, so the last column has no name",
    "read.folds": "stacked {count} blocks that stand side by side",
    "read.sideways": ("each line is a variable, so the table was turned"),
    "read.total": "dropped {count:a total row at line|total rows at lines} {lines}",
    "read.comment": "skipped {count:a comment at line|comments at lines} {lines}",
    "read.repeated_header": "skipped the header repeated at {count:line|lines} {lines}",
    "read.short_rows": "took the last cells as missing in short {count:line|lines} {lines}",
    "read.decimal_comma": "decimal commas in {columns}",
    "read.thousands": "thousands separators in {columns}",
    "read.percent": "percent signs in {columns} (5% is 5)",
    "read.days": "{columns} in days since 1970-01-01",
    "read.text": "skipped text at {count:line|lines} {lines}",
    "read.unproved": (
        "kept {count:line|lines} {lines} as data: labelled like a summary, but not proved to be one "
        "(see [--exclude])"
    ),
    "read.other_table": (
        "left out {count:another table at line|other tables at lines} {lines} (see [--lines])"
    ),
    "read.sum_like": "kept line {lines} as data, though it is the sum of the other rows (see [--exclude])",
    "read.marked_data": "kept {count:line|lines} {lines} as data, despite the # (see [--exclude])",
    "read.bookkeeping": "(5) or 5- read as -5 in {columns}",
    "read.days_and_times": "{columns} with the time of day beside it, in days since 1970-01-01",
    "read.two_way": "a table with {columns} classes of {x} across and {rows} of {y} down",
    "read.undecided": (
        "left out {count:,} {count:row that lacks|rows that lack} a value for [--where] "
        "({lines:line|lines} {lines})"
    ),
    # Notices
    "notice.dropped": "{count:,} {count:row|rows} dropped for missing values ({lines:line|lines} {lines}).",
    "notice.same_group": 'In {column}, equal values such as "{label}" and "{name}" are one group.',
    "notice.weightless": (
        "{count:,} {count:row has|rows have} a weight of zero and {count:does|do} not count."
    ),
    "notice.uncentred": (
        "The fit goes through the origin, so S_T and R² are uncentred: they do not compare with those of a "
        "fit with an intercept."
    ),
    "notice.one_level": "Only one level occurs in {names}, so there is nothing to compare it with.",
    "notice.groups": "{count:,} {count:group lacks|groups lack} some numbers; each gives its reason.",
    "notice.aliased": "No estimate for {names}: {names:it repeats|they repeat} earlier terms.",
    "notice.constant_y": "{name} is constant, so r, R² and the tests do not exist.",
    "notice.no_df": (
        "No degrees of freedom are left for the residuals, so there are no standard errors or tests."
    ),
    "notice.perfect": "The fit is exact (S_E = 0), so t, F and their p-values do not exist.",
    "notice.robust_undefined": "Some robust errors do not exist, because a row has leverage 1.",
    "notice.robust_intervals": (
        "The intervals use the {kind} covariance of the fit. A new observation is still taken to scatter as "
        "the average row does."
    ),
    "notice.robust_unmerged": "Robust errors need the rows, so the merged fit has the ordinary ones.",
    "notice.stored_as_text": (
        "{names} {names:is|are} stored as text, and so fitted as {names:a category|categories}. For a slope, "
        "convert {names:it|them} to numbers or dates first."
    ),
    "notice.part": "Saved for merging, but this part has no fit of its own: {cause}",
    "notice.one_class": "All the rows fall in one class of an axis, so the table gives no r.",
    "notice.pairwise": "Values are missing, so n differs between pairs.",
    "notice.no_correlation": (
        "A pair has no r if a column is constant, no p with under 3 rows, and no interval with under 4."
    ),
    "notice.extrapolated": (
        "{count:,} {count:point lies|points lie} outside the data, in some column or in their combination, "
        "where the model is untested."
    ),
    "notice.scale": "The numbers are on the scale of {response}, not of {name}.",
    "notice.original_scale": (
        "The fit is on the scale of {response}. Taken back to {name} (the original scale), a fitted value "
        "is a median, not a mean."
    ),
    "notice.optimistic": (
        "The same data chose these terms, so the p-values and intervals are optimistic, and even noise can "
        "look significant. Confirm the model on new data."
    ),
    "notice.recovery": (
        "{count} {count:standard reads|standards read} back badly; the worst, at {x}, is {error}% off."
    ),
    "notice.first_standards": "Only the first {count:,} standards are read back.",
    "notice.no_replicates": (
        "Lack of fit is not tested: it needs repeated x values with different responses, and more distinct "
        "x values than coefficients."
    ),
    "notice.many_distinct": "Lack of fit is not tested with more than {limit:,} distinct x values.",
    "notice.full_leverage": (
        "A row of leverage 1 has no scaled residual or Cook's D, and leaves PRESS undefined."
    ),
    "notice.guessed_response": "Taking {name}, the last numeric column, as y. To choose, add [-y NAME].",
    "notice.few_clusters": (
        "With only {count} {count:cluster|clusters} of {name}, the standard errors may be far too small. "
        "To allow for {name} itself, make it a term."
    ),
    "notice.untested_clusters": (
        "Some tests do not exist: they need more clusters of {name} than coefficients, and none is "
        "possible for a cluster's own level or slope."
    ),
    "notice.no_weight": (
        "{count} {count:point has|points have} no positive weight, and so no prediction interval."
    ),
    "notice.few_ranks": "Ranks give no interval with under 10 rows, or if they match perfectly.",
    "notice.no_limits": (
        "x is a date or has negative values, so it is not an amount, and has no LOD, LOQ or recovery."
    ),
    "notice.no_blank": "The curve has no value at zero, so it gives no LOD or LOQ.",
    "notice.unmet_label": 'No row has "{text}" in {name}.',
    "notice.no_means": "The sums give no means, so there is no intercept. Add mean_x and mean_y to [--sums].",
    "notice.no_range": "Sums do not show the range of x, so an extrapolation cannot be flagged.",
    "notice.no_partial": (
        "Partial correlations need more rows than columns, and no column that follows from the others."
    ),
    "notice.robust_comparison": (
        "With robust errors the groups are not compared. Put the group in the formula, as in y ~ x*group."
    ),
    "notice.no_glyph": (
        "No installed font has {characters}, so the picture shows ? instead. Install one, or write an "
        ".html page."
    ),
    "notice.invalid": (
        '{name} has {count:,} {count:cell|cells} that would stop a fit, such as "{cell}" at line {line}.'
    ),
    "notice.mostly_numbers": "{name} is read as text, though most of its cells look like numbers.",
    "notice.would_stop": "A fit would stop at this: {problem}",
    "notice.code": (
        '{code} may be a code for "missing" in {columns}, and a fit would stop at it. It counts as a value '
        "here; if it is none, add [--na {code}]"
    ),
    "notice.barely_determined": (
        "The data barely determine {names}, as when a plateau is never reached. The true uncertainty is "
        "lopsided, and may be far wider than the interval."
    ),
    "notice.other_minimum": (
        "Other values fit as well, or nearly: {values}. To take them, give them to [--guess]."
    ),
    "notice.other_minimum.better": (
        "This is the minimum that [--guess] leads to. Without it the search finds a better one: {values}."
    ),
    "notice.groups.curves": (
        "{count} {count:group has|groups have} no fit or a doubtful one; each has its reason."
    ),
    "notice.off_curve": (
        "{count} {count:sample has|samples have} no value, for want of a signal, or of a curve that "
        "reaches it."
    ),
    "notice.no_standards": "A saved fit holds no standards, so they are not read back.",
    "notice.unused_dilution": (
        "The results are of the solutions as measured. To multiply them by {name}, add [--dilution {name}]."
    ),
    "notice.many_pairs": (
        "Passing-Bablok is left out above {limit:,} samples, since it looks at every two of them."
    ),
    "notice.saved_faults": (
        "The standards had an outlier or an uneven scatter, so this fit gives no sound LOD or LOQ. "
        "Calibrate from the standards themselves to see the remedy."
    ),
    "notice.no_pattern": (
        "The curve fits no better than a level line could by chance, so its parameters may describe only "
        "noise."
    ),
    "notice.negative_amount": (
        "An amount below zero is impossible. Check the blank that was subtracted, and that x is the amount "
        "added."
    ),
    "notice.event": 'The event is {name} = {event}. For another, write I({name} == "...") in [--formula].',
    "notice.overdispersed": (
        'The counts are overdispersed, so errors and intervals are widened. Only "coefficients" in JSON '
        "keeps the family's own."
    ),
    "notice.no_offset": "With no {names}, the offset is 0: a rate is for one unit of exposure.",
    "notice.untried": "{count:,} {count:row has|rows have} no trials or no count, and so no part in the fit.",
    "notice.absorbed": (
        "No estimate for {names}: {names:it is|they are} constant within each level of {name}."
    ),
    "notice.singletons": (
        "{count:,} {count:level|levels} of {name} {count:has|have} only one row. Such rows are counted in "
        "n, but have no part in the slopes."
    ),
    "notice.non_events": "These all count as no event: {labels}. If one means no result, give it to [--na].",
    "notice.constant_y.within": (
        "{name} is constant within each level, so there is nothing for the terms to explain."
    ),
    # Errors in files
    "error": "Error: {text}",
    "place.cell": '{file}, line {line}, column "{column}"',
    "error.directory": "{file} is a directory. Name the files in it instead.",
    "error.unreadable": "cannot read {file}: {reason}.",
    "error.damaged": "{file} is truncated or damaged, or is not a table: {reason}",
    "error.binary": (
        "{file} is binary, not a table.\n"
        "regcli reads text (also as .gz, .zst, .bz2, .xz or .zip), Parquet, .xlsx, .xls and .ods. For "
        "text in a rare encoding, add [-e NAME]"
    ),
    "error.encoding": (
        "{file} is not valid {encoding} throughout.\nName its encoding with [-e], such as [-e cp932]"
    ),
    "error.empty": "{file} is empty.",
    "error.no_rows": "{file} has a header but no rows of data.",
    "error.long_row": "{file}, line {line}: a row is longer than the limit of {limit} MB.",
    "error.open_quote": (
        "{file}, line {line}: a quote is opened and not closed.\n"
        "Close it or, to read quotes as plain text, add [--no-quotes]"
    ),
    "error.columns": "{file} has more than the limit of {limit:,} columns.",
    "error.large_workbook": "{file} unpacks to more than the limit of {limit} GB. Save the sheet as CSV.",
    "error.password": "{file} is protected by a password. Open it, and save a copy without one or as CSV.",
    "error.markup": (
        "{file} is an HTML or XML page, not a workbook or a table of text, whatever its name says.\n"
        "Open it in a spreadsheet, and save it as .xlsx or CSV."
    ),
    "error.unsaved_formula": (
        "{place}: this formula has no saved value, because the program that wrote the workbook did not "
        "calculate it.\nOpen the workbook in a spreadsheet, and save it again."
    ),
    "error.error_cell": (
        "{place}: the cell holds the error {cell}.\nTo treat it as missing, add [--na {word}]"
    ),
    "error.numbers_as_text": (
        'the column "{column}" is stored as text, but is mostly numbers (one cell is "{cell}").\n'
        "To fit the numbers, convert it to a numeric type. To use them as labels, write C({written}) in "
        "[--formula]."
    ),
    "error.nested_column": '{file}: the column "{column}" holds neither numbers, dates nor labels.',
    "error.categorical": (
        '{file}: the column "{column}" is categorical, but numbers are needed here.\n'
        "If its levels are numbers, convert it to a numeric type."
    ),
    "error.pipe_is_spent": "{file} is a pipe, and has been read. Save it to a file first.",
    "error.no_sheet": '{file} has no sheet "{sheet}". Its sheets: {sheets}',
    "error.header_or_data": (
        "{file}, line {line}: this row could be names or data.\nAdd [--header] or [--no-header]"
    ),
    "error.short_header": (
        "{file}, line {line}: the header has {names} {names:name|names} but the rows have {fields} "
        "fields.\n"
        "If the first field is a row name, add [--row-names]; if the last has no name, [--no-row-names].\n"
        "If numbers hold unquoted commas, save the file with another delimiter."
    ),
    "error.long_record": (
        "{file}, line {line}: {fields} fields where the table has {width}.\n"
        "Quote any cell that holds the delimiter or, to leave the row out, add [--exclude {exclude}]"
    ),
    "error.short_record": (
        "{file}, line {line}: {fields} {fields:field|fields} where the table has {width}, and spaces do "
        "not show which is missing.\n"
        "Fill the gap with NA (0 in a table of counts) or, to leave the row out, add [--exclude {exclude}]"
    ),
    "error.not_number": '{place}: "{cell}" is not a number.\nTo treat it as missing, add [--na {word}]',
    "error.other_mark": (
        '{place}: "{cell}" is not written like the other numbers, which have "{mark}" as the decimal mark.\n'
        "Correct it or, to leave its row out, add [--exclude {exclude}]"
    ),
    "error.not_date": (
        '{place}: "{cell}" is not a date like the others.\n'
        "Correct it, check [--date-order] or, to leave its row out, add [--exclude {exclude}]"
    ),
    "error.decimal_mark": (
        '{place}: "{cell}" could hold a decimal mark or a thousands separator.\n'
        "Name the decimal mark with [--decimal .] or [--decimal ,]"
    ),
    "error.date_order": (
        '{file}, column "{column}": the order of day and month in "{cell}" is ambiguous.\n'
        "Add one of: {options}"
    ),
    "error.code": (
        "{place}: {code} occurs {count:,} times, far outside the other values ({low} to {high}). It may be "
        'a code for "missing".\n'
        "If it is, add [--na {code}]; if it is a real value, add [--keep {code}]"
    ),
    "error.swallowing_quote": (
        "{file}, line {line}: a quote is opened here, and takes in what look like other cells or rows.\n"
        "To read quotes as plain text, add [--no-quotes]; if it really is one cell, add [--quotes]"
    ),
    "error.several_tables": (
        "{file} holds {count} tables: another starts at line {line}.\nChoose one with: {options}"
    ),
    "error.tables_or_title": (
        "{file} holds {count} tables: another starts at line {line}.\n"
        "Choose one with: {options}\n"
        "If they are one table, add [--exclude {exclude}]"
    ),
    "error.several_members": (
        "{file} holds several files: {members}.\nChoose one, such as [--sheet {first}]"
    ),
    "error.changed": "{file} changed while it was being read. Run the command again, or on a copy.",
    "error.no_lines": "{file} has nothing in the lines that were asked for. Check [--lines] and [--skip].",
    "error.all_excluded": "[--exclude] leaves no rows of data in {file}.",
    "error.exclude_past_end": "[--exclude] names line {line}, but {file} ends at line {last}.",
    "error.exclude_which_file": (
        "with several files, [--exclude] needs the file too, such as [--exclude {word}]"
    ),
    "error.exclude_no_label": '[--exclude] names "{label}", but no row has just that label.',
    "error.after_statistics": (
        "{file}, line {line}: this row summarises all those above it, and the last few rows follow it.\n"
        "If they are statistics or limits too, add [--exclude {all}]; if they are data, add [--exclude {one}]"
    ),
    "error.exclude_no_file": "[--exclude] names {file}, which is not one of the inputs.",
    "error.not_just_number": (
        '{place}: "{cell}" is not a number.\n'
        "Correct it or, to leave its row out, add [--exclude {exclude}]\n"
        "To use a predictor's cells as labels, write C({written}) in [--formula]."
    ),
    "error.narrow_cell": (
        '{place}: "{cell}" is what a spreadsheet shows for a number that does not fit.\n'
        "Widen the column there and save the file again or, to leave the row out, add [--exclude {exclude}]"
    ),
    "error.number_like": (
        'the column "{column}" is mostly numbers, but holds "{cell}".\n'
        "To fit the numbers, take out whatever else is in its cells. To use them as labels, write "
        "C({written}) in [--formula]."
    ),
    "error.mixed_units": (
        '{place}: "{cell}" is in another unit than "{other}".\nConvert the column to one unit.'
    ),
    "error.late_numbers": (
        '{file}: the column "{column}" has no numbers in its first rows, but has them from about line '
        "{line}.\n"
        "Say whether to use it, by naming the columns with [-x] and [-y] (for corr, [-c])."
    ),
    "error.unproved_total": (
        '{file}, line {line}: this row is labelled "{label}", but its numbers are not the sums or means '
        "of the rows above or below it.\n"
        "If the rows so labelled are data, add [--keep {word}]; to leave them out, add [--exclude {word}]"
    ),
    "error.not_two_way": (
        "{file} is not a correlation table: it needs the classes of x across the top and those of y down "
        "the side."
    ),
    "error.class_label": (
        '{file}, line {line}: "{cell}" is not a class. Write a midpoint, or a range with both ends such as '
        "10-20."
    ),
    "error.margin": "{file}, line {line}: a margin says {margin}, but its counts add up to {sum}.",
    "error.not_saved_fit": "{file} is not a saved fit. Make one with: [regcli fit --save FILE]",
    "error.damaged_fit": "the saved fit {file} is damaged or was edited. Save it again from the data.",
    "error.newer_fit": (
        "{file} was saved by a newer regcli (format version {version}; this one reads up to {known}). "
        "Upgrade regcli."
    ),
    "error.write": "cannot write {file}: {reason}.",
    "error.scratch": (
        "cannot write a temporary file in {folder}: {reason}.\n"
        "Free some space, or set TMPDIR to another folder."
    ),
    "error.overwrite": "{file} is an input, and regcli never writes over one. Choose another name.",
    "error.same_output": "[-o] and [--save] both name {file}.",
    "error.no_folder": "cannot write {file}: it is a folder, or its folder does not exist.",
    "error.extension": (
        "cannot write {file} in the format of its extension. Reports are .txt, .json, .csv, .tsv, .md or "
        ".html; commands that draw also write .png, .svg and .pdf."
    ),
    # Errors in columns and models
    "error.no_column": '{file} has no column "{name}". Nearest: {nearest}',
    "error.no_names": (
        '{file} has no column "{name}": no header was found in its {count} columns.\n'
        "Use a position such as 1, or add [--header] if the first row holds names."
    ),
    "error.several_columns": (
        '{file} has several columns called "{name}": {columns}.\nUse a fuller name, or the position.'
    ),
    "error.few_columns": (
        "{file} has too few numeric columns for a fit. Its columns: {columns}.\n"
        "Name them with [-x] and [-y], or check the delimiter ([-d])."
    ),
    "error.name_the_labels": (
        "{file} has no other numeric column. To compare the levels of a column of text, add [-x {name}]"
    ),
    "error.signal_first": (
        "{amount} comes last, so it would be taken as the signal. To read {amount} from {signal}, add "
        "[-y {signal}]"
    ),
    "error.name_the_date": "{file} has only one numeric column. To fit it on the dates, add [-x {name}]",
    "error.two_columns": "a correlation needs two numeric columns of {file}. Name them with [-c].",
    "error.corr_columns": "corr takes at most {limit:,} columns. Name some with [-c].",
    "error.one_x": "{command} needs one numeric x, but the terms are: {names}.\nChoose one with [-x].",
    "error.x_is_y": '"{name}" is both x and y.',
    "error.formula_and_columns": "[--formula] already gives the model. Leave out [-x], [-y] and [--degree].",
    "error.formula": (
        'cannot read the formula "{formula}": unexpected "{found}" at character {place}.\n'
        "It should look like y ~ a + log(b) + I(a/b) + a:c, with odd names in `back quotes`."
    ),
    "error.formula_end": 'the formula "{formula}" is incomplete. It should look like y ~ a + log(b).',
    "error.nesting": "the formula is nested deeper than the limit of {limit}.",
    "error.long_expression": "an expression has more than the limit of {limit} operations.",
    "error.degree": "a term's degree is above the limit of {limit}.",
    "error.terms": "the model has more than the limit of {limit:,} terms.",
    "error.no_terms": "the model has neither a term nor an intercept.",
    "error.levels": (
        'the levels of "{term}" take the model past the limit of {limit:,} terms.\n'
        "To allow for them without listing them, use [--absorb] in fit; for a fit per level, use [-g]. If "
        "the column identifies rows, leave it out."
    ),
    "error.groups": "{columns} makes more than the limit of {limit:,} groups.",
    "error.plot_groups": "a plot can tell at most {limit} groups apart. For more, use [regcli fit -g].",
    "error.unable": "{wanted} cannot be used with {cause}.",
    "error.domain": (
        "{place}: {expression} has no finite value at {value}.\n"
        "Correct the row, or leave it out with [--exclude]. If the value stands for a missing one, add "
        "[--na {value}]"
    ),
    "error.weight": "{place}: the weight {value} is negative.",
    "error.count": (
        "{place}: {value} is not a count. Counts are whole numbers of 0 or more; for other weights, use "
        "[--weights]."
    ),
    "error.infinite": "{place}: the value is infinite.\nTo treat it as missing, add [--na {cell}]",
    "error.no_usable_rows": "no row has a value in every column in use ({dropped:,} dropped).",
    "error.one_row": "only one row is usable, and a fit needs at least two.",
    "error.constant_x": "{names} {names:is|are} constant in all {n:,} rows, so there is no slope to fit.",
    "error.constant_y": "{name} is constant, so there is nothing to explain.",
    "error.no_residuals": "the fit passes through every row, so there are no residuals to diagnose.",
    "error.range": (
        "a result is beyond the range of double precision (about 1e-308 to 1e308).\n"
        "Rescale the data, for example with [--formula I(y/1e200) ~ I(x/1e200)]"
    ),
    "error.memory": "out of memory. Use fewer terms, levels or groups.",
    "error.internal": (
        "regcli failed unexpectedly ({detail}).\nPlease report this; REGCLI_DEBUG=1 shows where it happened."
    ),
    # Errors of single commands
    "error.argument": "{given} is not {expected}.",
    "error.choice": "{option} is not one of: {choices}",
    "error.files_only": "{option} is only for text files and workbooks.",
    "error.column_beside_file": "with a file, {option} names one of its columns, and cannot be an array.",
    "error.picture_extension": "cannot save a picture as {file}. Use .png, .svg or .pdf.",
    "error.lengths": "the columns must have one length, not {lengths}.",
    "error.dimensions": "{name} must have one dimension, not {count}.",
    "error.indexes": (
        "{first} and {other} have different indexes, so their rows may not correspond.\n"
        "To pair them by index, put them in one data frame; to pair them by position, use to_numpy()."
    ),
    "error.no_rows_kept": (
        "{command} needs the rows, and a fit that was loaded, merged, pickled or made from sums has none.\n"
        "Give the data to regcli.{command} instead."
    ),
    "error.changed_in_memory": "the data has changed since it was fitted. Fit it again, or fit a copy.",
    "error.start": "[--start {start}] is above the least value of {name}, {low}, which would be left out.",
    "error.uncovered": (
        "the classes of {name} end at {end}, below its greatest value, {high}. Raise [--bins] or [--width]."
    ),
    "error.classes": (
        "a width of {width} gives {name} more than the limit of {limit:,} classes. Raise [--width] or lower "
        "[--bins]."
    ),
    "error.narrow_classes": (
        "the classes of {name} are too narrow for the size of its values. Subtract an offset from it first."
    ),
    "error.predict_points": (
        "say where to predict with either [--at a=1,b=2] or [--new FILE], or give [--spec LO,HI]; and give "
        "the fit as either data or [--model FILE]."
    ),
    "error.stdin_twice": "standard input cannot be both the data and [--new].",
    "error.model_and_options": "{given_by} already gives the model. Leave out the options that choose one.",
    "error.grouped_model": (
        "{file} holds a fit for each group, and {command} needs a single one. Put the group in the formula "
        "instead, as in y ~ x*group."
    ),
    "error.at_name": '[--at] names "{name}", but the model\'s variables are: {names}',
    "error.at_lacks": "[--at {text}] has no value for {names}. Write [--at {example}]",
    "error.at_value": (
        "[--at {name}={value}]: that is not a number. Write numbers like 1234.5 and dates like 2024-03-01."
    ),
    "error.at_missing": "[--at {point}]: a value is missing.",
    "error.unknown_level": '{place}: the fit has no level "{level}". Its levels: {levels}',
    "error.f_out": "[--f-out] must not be above [--f-in], or a term could enter and leave for ever.",
    "error.subset_terms": (
        "[--method all] takes at most {limit} terms, and there are {count}. Use [--method stepwise]."
    ),
    "error.saturated": "{n} rows are too few to start from all {count} coefficients. Use [--method forward].",
    "error.nothing_selected": "no term was selected, and there is no intercept to fall back on.",
    "error.not_monotonic": (
        "the fitted curve does not rise or fall steadily over the range of {name}, so a signal does not "
        "fix one value."
    ),
    "error.off_curve": "the fitted curve never reaches the signal {signal}.",
    "error.different_models": (
        "the fits are of different models, and cannot be merged.\n{first}: {model}\n{file}: {other}"
    ),
    "error.lags": "[--lags {lags}] needs more than the {n:,} rows that there are.",
    "error.lags_alone": "[--lags] is only for [--robust hac].",
    "error.one_cluster": "all the rows have the same {name}, and [--cluster] needs at least two clusters.",
    "error.unlikely_response": (
        "{file}: the last numeric column, {name}, does not look like a response. The numeric columns: "
        "{columns}.\n"
        "Choose one, such as [-y {other}], and perhaps its predictors with [-x]."
    ),
    "error.sparse_guess": (
        "with every numeric column in the fit, {lost:,} of {rows:,} rows lack a value ({gaps}).\n"
        "Choose the columns with [-y] and [-x], from: {columns}"
    ),
    "error.no_guess": (
        "{command} does not guess among several columns: {columns}.\n"
        "Name the known values with [-x], and the signal with [-y]."
    ),
    "error.at_weight": (
        "a prediction interval needs the weight of the new point. Give it too: [--at {example}]"
    ),
    "error.new_weight": (
        "{file} has no column {name}, and a prediction interval needs the weight of each new row. Add that "
        "column."
    ),
    # Errors in conditions, functions and JSON
    "error.condition": (
        'cannot read the condition "{formula}": unexpected "{found}" at character {place}.\n'
        'It should look like x >= 3 and lot in ("A", "B"), with odd names in `back quotes`.'
    ),
    "error.condition_end": (
        'the condition "{formula}" is incomplete. It should look like x >= 3 and lot != "B".'
    ),
    "error.not_condition": (
        '"{text}" is not a condition on a column. Compare one with something, as in x > 0 or lot == "A".'
    ),
    "error.compared_text": '"{text}" is not a number, and what it is compared with is.',
    "error.compared_date": (
        '{name} holds dates, and "{text}" is not one. Write it like "2024-03-01", "2024-03" or "2024-03-01 '
        '09:30", or compare year({name}).'
    ),
    "error.label_arithmetic": (
        "{test} tests a label, so it cannot be part of arithmetic. Make it a term of its own, as in "
        "I({test}):x."
    ),
    "error.date_part": (
        "{function}() needs a column of dates, and {text} is not one. To see how it was read, run: regcli "
        "describe"
    ),
    "error.function": 'there is no function "{name}". The functions: {functions}',
    "error.poly": "write poly(x, n), with a whole number n from 1 to {limit}. It gives plain powers.",
    "error.two_references": "the formula gives {name} two different baselines.",
    "error.no_reference": '{name} has no level "{level}" to be the baseline. Its levels: {levels}',
    "error.where_row": (
        'there is no column "row". To choose rows by their place, use [--lines] or [--exclude].'
    ),
    "error.where_spelling": (
        'no row has "{text}" in {name}, but some have "{spelling}". Spell it so in [--where].'
    ),
    "error.where_nothing": "no row meets [--where]. {reasons:;}",
    "error.lone_column": (
        "{file} has only one numeric column. Its columns: {columns}.\n"
        "Name them with [-x] and [-y], or check the delimiter ([-d]). To fit on the row number, add "
        "[-x row]"
    ),
    "error.merge_numbered": (
        "these fits are on the row number, which starts again in each part. Fit all the files in one run."
    ),
    "error.json": (
        "{file}, line {line}: this is not valid JSON ({reason}).\n"
        "Correct it or, to leave the record out, add [--exclude {exclude}]"
    ),
    "error.json_records": (
        "{file}, line {line}: each JSON record must be an object with named values, alone or in one array."
    ),
    "error.json_end": "{file}, line {line}: the JSON is cut short, or something else follows it.",
    "error.json_empty": "{file} has no JSON records.",
    "error.json_wrapped": (
        '{file} is one JSON object, with a list under "{key}". regcli reads a list of records, such as '
        "jq '.{key}' may give."
    ),
    # Errors of further questions
    "error.hypothesis": (
        'cannot read the hypothesis "{formula}": unexpected "{found}" at character {place}.\n'
        "It should look like slope = 1, a > 2*b, or intercept = 0, slope = 1."
    ),
    "error.hypothesis_end": 'the hypothesis "{formula}" is incomplete. It should look like slope = 1.',
    "error.test_name": '[--test] names "{name}", but the coefficients are: {names}',
    "error.test_sides": (
        '"{text}" is not a hypothesis that can be tested. Write = for a two-sided test, or > or < for what '
        "a one-sided one is to show. Only equations can be joined by commas."
    ),
    "error.test_linear": '"{text}" is not linear in the coefficients. For a ratio, write a = 2*b.',
    "error.test_repeats": 'each equation of "{text}" must say something new about the coefficients.',
    "error.rho": (
        'cannot test "{text}". Write rho = 0.5, rho > 0.5 or rho < 0.5, with a value between -1 and 1.'
    ),
    "error.sums_item": (
        'cannot read "{item}" in [--sums]. Give each of these at most once, with a plain number: {names}'
    ),
    "error.sums_needed": (
        "[--sums] needs n (2 or more), and either Sxx, Syy and Sxy, with mean_x and mean_y for the "
        "intercept, or sum_x, sum_y, sum_xx, sum_yy and sum_xy."
    ),
    "error.sums_twice": "[--sums] has both {first} and {second}. Give one of them.",
    "error.sums_impossible": (
        "no {n} rows have these sums: they give Sxx = {s_xx}, Syy = {s_yy} and Sxy = {s_xy}.\n"
        "No square can be negative, and Sxy² is at most Sxx·Syy (for 2 rows, exactly that). Check for a "
        "slip."
    ),
    "error.sums_means": "that needs the intercept. Add mean_x and mean_y to [--sums].",
    "error.sums_and_data": (
        "[--sums] stands in place of data. Leave out the files, and the options for reading them."
    ),
    "error.no_replicates": (
        "[--lack-of-fit] needs replicates, but no two rows have the same x. If they are in columns, name "
        "them all, as in [-y a,b,c]"
    ),
    "error.no_room_for_misfit": (
        "the model has as many coefficients as x has settings ({settings}), so it has no lack of fit to test."
    ),
    "error.many_settings": "[--lack-of-fit] takes at most {limit:,} distinct settings of x.",
    "error.partial_columns": "[--partial] needs at least three columns.",
    "error.matrix_columns": "a picture has room for at most {limit} columns. Name some with [-c].",
    "error.log_axis": "{name} is not an amount, so its axis cannot be logarithmic.",
    "error.log_value": (
        "{place}: {value} has no place on a logarithmic axis. Leave such rows out with [--where]."
    ),
    "error.mean_alone": "[--mean] is only for [--spec].",
    "error.spec_level": "a one-sided [--spec] needs a [--level] above 0.5.",
    "error.spec_variable": "[--spec] follows one numeric x. Fix every other column, as in [--at {example}]",
    "error.spec_no_variable": "[--spec] needs a model with a numeric x.",
    "error.spec_no_band": "the fit has no intervals, so nothing can be shown to be within [--spec].",
    "error.spec_domain": (
        "with {response} as the response, [--spec] needs a limit above 0, in the column's own units."
    ),
    "error.unknown_group": '{place}: the fit has no group "{group}". Its groups: {groups}',
    "error.get_key": 'the result has no single value "{key}". Try one of: {keys}',
    "error.get_none": "{key} does not exist for this data. To see why, leave out [--get].",
    "error.replicates_x": (
        "with replicates, x is not guessed among several columns: {columns}.\nName it, such as [-x {first}]"
    ),
    "error.not_hypothesis": '"{text}" is not a hypothesis. Write it like slope = 1 or slope > 0.5.',
    "error.compared_columns": (
        "{name} and {other} are both columns, one of labels and one of numbers. If a label is meant, put "
        "it in quotes."
    ),
    "error.compared_level": '{name} has no level "{level}". Its levels, in order: {levels}',
    # Fit
    "error.curve": (
        'cannot read the curve "{formula}": unexpected "{found}" at character {place}.\n'
        "It should look like y = a*exp(-k*x) + c, with a * in every product."
    ),
    "error.curve_end": 'the curve "{formula}" is incomplete. It should look like y = a*exp(-k*x) + c.',
    "error.curve_name": (
        'there is no curve called "{name}". Give one of {names}, or an expression such as y = a*exp(-k*x).'
    ),
    "error.curve_parts": (
        "a curve needs at least one column and one parameter. Any name that is not a column is a "
        "parameter; the columns are {columns}."
    ),
    "error.parameters": "a curve may have at most {limit} parameters.",
    "error.guess": 'cannot use "{item}" in [--guess]. Give NAME=NUMBER, for any of {names}.',
    "error.guess_alone": "[--guess] gives starting values for [--curve], which is missing.",
    "error.curve.too_few_rows": (
        "the curve has {count} parameters ({names}), and there are fewer rows than that."
    ),
    "error.curve.no_value": (
        "no values of {names} were found at which the curve has a value in every row. Look for the "
        "logarithm, root or power of a negative number, or a division by zero."
    ),
    "error.curve.unidentified": (
        "the data cannot tell {names} apart: other values of them fit just as well. Leave one out of the "
        "curve, or put a number in its place."
    ),
    "error.curve.idle": (
        "the data say nothing about {names}: other values of it fit just as well. Try a simpler curve, or "
        "put a number in its place."
    ),
    "error.curve.no_minimum": (
        "the fit does not converge: it goes on improving as {names} {names:moves|move} without end. The "
        "data may not have this curve's shape, or may cover too little of it. Try a simpler curve."
    ),
    # Curves
    "error.dilution": (
        '{place}: cannot use "{value}" as a dilution. Write what the result is to be multiplied by: for 1 '
        "part in 10, write 10."
    ),
    "error.no_samples": (
        "there are no samples. A sample is a row with a value of {y}; among the standards, its {x} is blank."
    ),
    "error.addition_line": (
        "[--addition] extends a straight line back to zero signal. It needs a plain line with an intercept."
    ),
    "error.two_methods": (
        "agree compares two columns of numbers. Name the reference with [-x] and the other method with [-y]."
    ),
    "error.few_pairs": (
        "there {n:is|are} only {n} {n:sample|samples} with both results; at least 3 are needed."
    ),
    "error.methods_opposed": (
        "{y} does not rise with {x}, so they cannot be results for the same quantity. Check that each row "
        "is one sample."
    ),
    "error.guess_sign": "in this curve {name} is above zero, so its [--guess] must be too.",
    "error.curve.shape": "the data do not determine {names} of the curve {curve}. {needs}",
    "error.needs.exp": "It needs a y that grows or dies away by a steady factor.",
    "error.needs.decay": (
        "It needs a y that levels off. For growth that speeds up, try exp; for a straight line, leave out "
        "[--curve]."
    ),
    "error.needs.power": "It needs an x above zero, and a y that changes with it.",
    "error.needs.mm": "It needs a y that rises from zero and begins to level off.",
    "error.needs.4pl": "It needs doses, not their logarithms, with some on the slope between two plateaus.",
    "error.needs.gauss": "It needs one peak or dip, with several rows on it.",
    "error.dilution_blank": (
        "{name} has a dilution in one row and none in another (lines {lines}). Give it in each; write 1 "
        "for none."
    ),
    "error.reference_second": (
        '"{y}" is named like the reference, but comes second. Say which is which, as with [-x {y}] [-y {x}].'
    ),
    # Families and fixed effects
    "error.needs_family": "an offset, or a condition on labels as the response, needs [--family].",
    "error.trials_alone": (
        "[--trials] is for [--family logistic]. For counts with an exposure, write offset(log(hours)) in "
        "[--formula]."
    ),
    "error.family.test": (
        'a response of labels must be one column and one label, as in I(result == "NG"), with '
        "[--family logistic] and no [--trials]."
    ),
    "error.family.levels": (
        "a pass/fail response needs two labels, but {name} has: {levels}.\n"
        "Correct their spelling, or give [--na] one that means no result. To set one label against all "
        'others, write I({name} == "...") in [--formula].'
    ),
    "error.family.binary": (
        "{place}: {value} is not 0 or 1.\n"
        "Name the response with [-y]. If it counts events, add [--trials]. For other codes, write a "
        "condition in [--formula], as in I(grade > 2) ~ x."
    ),
    "error.family.events": (
        "{place}: {value} events in {trials} trials. Both must be whole numbers, with the events from 0 to "
        "the trials."
    ),
    "error.family.counted": (
        "{place}: {value} is not a count, which is a whole number of 0 or more.\n"
        "For a rate, give the count, and its exposure as offset(log(hours)) in [--formula]."
    ),
    "error.family.constant": "{name} has the same outcome in every row, so there is nothing to fit.",
    "error.family.separated.logistic": (
        "{names} {names:separates|separate} the outcomes of {y}: on one side they are all alike. The odds "
        "ratio is then infinite, and has no estimate.\n"
        "Add rows where the outcomes overlap, join that level to another, or leave the term out."
    ),
    "error.family.separated.poisson": (
        "{names} {names:separates|separate} rows in which {y} is always 0. The rate ratio is then zero or "
        "infinite, and has no estimate.\n"
        "Join that level to another, or leave out those rows or the term."
    ),
    "error.family.spec": (
        "with [--family], the limits of [--spec] are on the probability or the rate. Add [--mean]."
    ),
    "error.family.signal": (
        "with [--family], give the probability or the rate that you want the x of, as in [--signal 0.5]."
    ),
    "error.absorbed_all": (
        "{names} {names:does|do} not vary within any level of {name}, so nothing is left to estimate."
    ),
    "error.absorbed_levels": (
        "a fit with [--absorb] does not give the effect of each level of {name}, so it cannot predict or "
        "be drawn. Put {name} among the terms instead."
    ),
    "error.absorb_hac": (
        "[--robust hac] takes all the rows as one series, which the levels of [--absorb] are not. Use "
        "[--cluster] with that column."
    ),
    "error.family.response": "the result might be any of {columns}. Name it with [-y].",
    "error.family.event": (
        'the event "{event}" must be a label of {name}, in one spelling. Its labels are: {levels}.'
    ),
    "error.family.offset": "the offset also needs {names}, at each point to predict at.",
    "error.term_digits": (
        "The values of {term} span over {limit:,} digits, too many to sum exactly.\n"
        "Lower the degree, or write 0 for any values such as 1e-300 that stand for it."
    ),
    "error.header_units": (
        "{column} is in {unit} in {first}, but in {other} in {file}.\n"
        "Convert the files to one unit. If it is the same one, write it in the same way."
    ),
}
