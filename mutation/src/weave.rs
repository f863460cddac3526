//! Writing many mutants into one source file, each behind a switch.

use std::cmp::Reverse;
use std::ops::Range;

use anyhow::{Context, Result};
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{BinOp, Expr};

use crate::mutant::Mutant;

#[derive(Default)]
pub struct Woven {
    pub text: String,
    /// Each mutant's number, with the bytes of its own branch and those of its whole switch.
    places: Vec<(usize, Range<usize>, Range<usize>)>,
}

/// A mutant with the bytes that it replaces, and the expression or body around them that is written twice.
struct Site<'m> {
    mutant: &'m Mutant,
    replaced: Range<usize>,
    doubled: Range<usize>,
}

impl Woven {
    pub fn new(source: &str, mutants: &[&Mutant]) -> Result<Woven> {
        let mut expressions = WholeExpressions::default();
        expressions.visit_file(&syn::parse_file(source)?);
        let mut sites = Vec::new();
        for mutant in mutants {
            let replaced = mutant.range_in(source);
            let around =
                expressions.found.iter().filter(|whole| whole.start <= replaced.start && replaced.end <= whole.end);
            let doubled = if mutant.replaces_body() { Some(&replaced) } else { around.min_by_key(|whole| whole.len()) };
            let doubled = doubled.with_context(|| format!("no expression holds {}", mutant.name))?.clone();
            sites.push(Site { mutant, replaced, doubled });
        }
        sites.sort_by_key(|site| (site.doubled.start, Reverse(site.doubled.end), !site.mutant.replaces_body()));
        let mut woven = Woven::default();
        woven.write(source, 0..source.len(), &sites);
        Ok(woven)
    }

    /// `sites` lie within `range`, each before those inside it.
    fn write(&mut self, source: &str, mut range: Range<usize>, mut sites: &[Site]) {
        while let [Site { mutant, replaced, doubled }, rest @ ..] = sites {
            let inner = rest.iter().take_while(|site| site.doubled.start < doubled.end).count();
            let changed =
                [&source[doubled.start..replaced.start], &mutant.replacement, &source[replaced.end..doubled.end]];
            self.text += &source[range.start..doubled.start];
            let start = self.text.len();
            self.text += &format!("match crate::switch::is_on({}) {{ false => {{ ", mutant.number);
            self.write(source, doubled.clone(), &rest[..inner]);
            let branch = self.text.len();
            self.text += &format!(" }} true => {{ {} }} }}", changed.concat());
            self.places.push((mutant.number, branch..self.text.len(), start..self.text.len()));
            (range.start, sites) = (doubled.end, &rest[inner..]);
        }
        self.text += &source[range];
    }

    /// The mutant to blame for a compiler's error at these bytes.
    pub fn culprit(&self, error: Range<usize>) -> Option<usize> {
        let holds = |place: &Range<usize>| place.start <= error.start && error.end <= place.end;
        let in_branch = self.places.iter().find(|(_, branch, _)| holds(branch));
        let in_switch =
            || self.places.iter().filter(|(.., switch)| holds(switch)).min_by_key(|(.., switch)| switch.len());
        in_branch.or_else(in_switch).map(|&(number, ..)| number)
    }
}

/// The expressions that can be put in braces: no operands, which another operator might regroup, and no `let` chains.
#[derive(Default)]
struct WholeExpressions {
    found: Vec<Range<usize>>,
    in_operand: bool,
}

fn binds(expression: &Expr) -> bool {
    match expression {
        Expr::Binary(chain) if matches!(chain.op, BinOp::And(_)) => binds(&chain.left) || binds(&chain.right),
        other => matches!(other, Expr::Let(_)),
    }
}

impl Visit<'_> for WholeExpressions {
    fn visit_expr(&mut self, expression: &Expr) {
        let is_operand = std::mem::replace(&mut self.in_operand, matches!(expression, Expr::Binary(_)));
        if !is_operand && !binds(expression) {
            self.found.push(expression.span().byte_range());
        }
        visit::visit_expr(self, expression);
        self.in_operand = is_operand;
    }
}
