foreach type : ['bf16', 'f16']
  kernel_units += {'direct/' + type: ['90', ['90']]}
endforeach
