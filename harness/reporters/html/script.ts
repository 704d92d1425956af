/** Runs in the page. A filter's value starts with "=", which tells "no skill" from "any skill". */
export const script = `
const form = document.getElementById('filters')
const findings = [...document.querySelectorAll('#findings .finding')]
const texts = new Map()

/** What the finding says, without the page's own labels and buttons. */
function textOf(finding) {
  if (!texts.has(finding)) {
    const parts = [...finding.querySelectorAll('summary, dd')].map((part) =>
      part.querySelector('[data-copy]') ? '' : part.textContent,
    )
    texts.set(finding, [finding.id.slice(8), finding.closest('.cause').dataset.cause, ...parts].join(' ').toLowerCase())
  }
  return texts.get(finding)
}

function filter() {
  const { severity, suite, skill, text, shown } = form.elements
  const words = text.value.toLowerCase().split(/\\s+/).filter(Boolean)
  const choices = [severity, suite, skill].filter(({ value }) => value)
  for (const finding of findings) {
    finding.hidden = !(
      choices.every(({ name, value }) => value === '=' + finding.dataset[name]) &&
      words.every((word) => textOf(finding).includes(word))
    )
  }
  for (const group of document.querySelectorAll('#findings .cause, #findings .others'))
    group.hidden = !group.querySelector('.finding:not([hidden])')
  for (const others of document.querySelectorAll('#findings .others'))
    if (others.previousElementSibling.hidden) others.open = true
  const visible = findings.filter(({ hidden }) => !hidden)
  shown.value = visible.length + ' of ' + findings.length + ' shown'
  return visible
}

function showOnly({ suite, skill }) {
  form.reset()
  form.elements.suite.value = '=' + suite
  form.elements.skill.value = skill === undefined ? '' : '=' + skill
  filter()[0]?.setAttribute('open', '')
}

/** A link wins over a filter that hides its finding. */
function reveal(hash) {
  const finding = document.getElementById(hash.slice(1))
  if (!finding?.matches('.finding')) return
  if (finding.hidden) {
    form.reset()
    filter()
  }
  finding.closest('.others')?.setAttribute('open', '')
  finding.open = true
  finding.scrollIntoView()
}

async function copy(button) {
  const command = button.previousElementSibling
  getSelection().selectAllChildren(command)
  if (!navigator.clipboard) return
  await navigator.clipboard.writeText(command.textContent)
  button.textContent = 'Copied'
  setTimeout(() => (button.textContent = 'Copy'), 1500)
}

document.addEventListener('click', ({ target }) => {
  const link = target.closest('a')
  if (form && link?.dataset.suite) showOnly(link.dataset)
  else if (link) reveal(link.hash)
  if (target.matches('[data-copy]')) copy(target)
})
for (const button of document.querySelectorAll('[data-copy]')) button.hidden = false

if (form) {
  form.hidden = false
  form.addEventListener('input', filter)
  form.addEventListener('reset', () => setTimeout(filter))
  form.addEventListener('submit', (event) => event.preventDefault())
  // On Back, a browser puts earlier values into the form and fires no input event.
  for (const event of ['pageshow', 'popstate']) addEventListener(event, () => setTimeout(filter))
  filter()
}
addEventListener('hashchange', () => reveal(location.hash))
reveal(location.hash)
`
